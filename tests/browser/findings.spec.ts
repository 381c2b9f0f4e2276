import { readFileSync, readdirSync } from "node:fs";
import { expect, test } from "./support/fixtures.ts";
import { chooseFromMenu } from "./support/sharing.ts";

test.use({ viewport: { width: 1366, height: 768 }, panels: [] });

test("a script that was copied 45 times is one finding, and all its copies can be made to succeed", async ({
  app,
  page,
}) => {
  const script = ["A", "B", "C"].map((name) => `var read${name} = Dts.Variables["${name}"].Value;`);
  const variables = ["A", "B", "C"].map((name) => ({ name, value: 0 }));
  const tasks = Array.from({ length: 15 }, (_, index) => ({ name: `Log ${index}`, type: "script", script }));
  await app.write({ packages: ["P", "Q", "R"].map((name) => ({ name, variables, tasks })) });
  await expect(app.result).toHaveText("Failure");

  const findings = page.getByRole("region", { name: "Findings" });
  await expect(findings.getByRole("heading", { level: 2 })).toHaveText("Findings 1");
  await expect(findings.getByRole("listitem")).toContainText(/A is not listed.*B is not listed.*C is not listed/s);
  await app.button("45 places in 3 packages").click();
  await findings
    .getByRole("radiogroup", { name: "Outcome of all 45 tasks" })
    .getByRole("radio", { name: "Succeed" })
    .click();
  await expect(app.result).toHaveText("Success");
  await expect(findings.getByRole("radio", { name: "Succeed" })).toBeChecked();
  await app.expectAccessible();

  await app.button("Q › Log 7").click();
  await app.expectSelected("Q/Log 7");
  await expect(app.inspector.getByRole("radio", { name: "Succeed" })).toBeChecked();
  await app.button("Undo").click();
  await expect(app.result).toHaveText("Failure");
});

test("an import's findings are on show, outlast a reload, and go with their document", async ({ app, page }) => {
  const picker = page.waitForEvent("filechooser");
  await chooseFromMenu(app, "Open", "Files");
  const files = readdirSync("tests/ssis/nightly", { withFileTypes: true }).filter((each) => each.isFile());
  await (await picker).setFiles(files.map(({ name }) => `tests/ssis/nightly/${name}`));
  const findings = page.getByRole("list", { name: "Findings" });
  const missing = findings.getByRole("listitem").filter({ hasText: "The child package Stock.dtsx" });
  await expect(missing).toContainText("Master › Load stock");

  await page.reload();
  await expect(missing).toBeVisible();
  await chooseFromMenu(app, "Open", "New package");
  await expect(findings).toBeHidden();
  await page.reload();
  await app.settled();
  await expect(findings).toBeHidden();
});

test("a finding about a connection goes to it, and one about a file is no link", async ({ app, page }) => {
  const picker = page.waitForEvent("filechooser");
  await chooseFromMenu(app, "Open", "Files");
  await (
    await picker
  ).setFiles([
    { name: "Master.dtsx", mimeType: "text/xml", buffer: readFileSync("tests/ssis/nightly/Master.dtsx") },
    { name: "Broken.dtsx", mimeType: "text/xml", buffer: Buffer.from("<") },
  ]);
  await page.getByRole("dialog", { name: "Files that could not be read" }).press("Escape");
  const findings = page.getByRole("list", { name: "Findings" });
  await findings.getByRole("listitem").filter({ hasText: "Not among the files" }).getByText("places").click();
  await findings.getByRole("button", { name: "Connection AAAAAAAA" }).click();
  await expect(app.editor).toBeFocused();
  await page.keyboard.type("/* here */");
  expect(await app.text()).toMatch(/here \*\/\{\s*"name": "Connection AAAAAAAA"/);

  const file = findings.getByRole("listitem").filter({ hasText: "Could not be read" });
  await expect(file).toContainText("Broken.dtsx");
  await expect(file.getByRole("button")).toHaveCount(0);
  await app.button("Master › Load stock").click();
  await app.expectSelected("Master/Load stock");
});
