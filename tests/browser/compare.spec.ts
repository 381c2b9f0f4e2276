import { readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures.ts";
import { chooseFromMenu, openFile } from "./support/sharing.ts";

const withConstraint = (on: string, load: object = {}) => ({
  packages: [
    {
      name: "P",
      tasks: [{ name: "Load", ...load }, { name: "Send alert" }, { name: "Tidy" }],
      constraints: [{ from: "Load", to: "Send alert", on }],
    },
  ],
});

test("an edit is listed and marked, with an input that shows it, and as steps to repeat", async ({ app, page }) => {
  await openFile(app, Buffer.from(JSON.stringify(withConstraint("completion"))));
  await app.expectResults({ "P/Send alert": "success" });
  await app.write(withConstraint("success", { durationMs: 5 }));
  const panel = await app.show("Compare");
  const changes = panel.getByRole("list", { name: "What has changed" });
  await expect(changes).toContainText("Changed constraint P/Load=>Send alert");
  await expect(changes).toContainText("Completion → Success");
  await expect(page.locator(".dg-news")).toHaveText(["Changed"]);
  await expect(page.locator(".dg-marked")).toHaveCount(2);
  await expect(panel).toContainText("If Load fails, Send alert no longer runs.");
  await app.expectAccessible();

  await app.button("Show it").click();
  await app.expectResults({ "P/Load": "failure", "P/Send alert": "notRun" });

  await panel.getByRole("radio", { name: "Steps for Visual Studio" }).click();
  await expect(changes.getByRole("listitem")).toHaveText([/^Edit constraint P\/Load=>Send alert/]);
});

test("an imported package is compared with an older file", async ({ app, page }) => {
  const xml = readFileSync("tests/ssis/nightly/Master.dtsx", "utf8");
  const choose = async (menu: () => Promise<void>, text: string) => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), menu()]);
    await chooser.setFiles({ name: "Master.dtsx", mimeType: "text/xml", buffer: Buffer.from(text) });
  };
  await choose(() => chooseFromMenu(app, "Open", "Files"), xml);
  await app.expectResults({ "Master/Open batch": "success" });
  const panel = await app.show("Compare");
  await expect(panel.getByRole("status")).toHaveText("Nothing that an import keeps has changed.");

  await app.show("JSON");
  await app.write((await app.text()).replace("etl.OpenBatch", "etl.Begin"));
  await expect(panel).toContainText("+ EXEC etl.Begin;");
  await page.reload();
  await app.settled();
  await expect(await app.show("Compare")).toContainText("+ EXEC etl.Begin;");

  await panel.getByRole("button", { name: /^Compare with/ }).click();
  await choose(() => page.getByRole("menuitem", { name: "Older files…" }).click(), xml.replace("MAX(Id)", "MIN(Id)"));
  await expect(panel).toContainText("- SELECT MIN(Id)");
  await expect(panel).toContainText("+ SELECT MAX(Id)");
  await expect(panel).toContainText("Only what an import keeps is compared here");
});

test("a test whose whole package was deleted now fails", async ({ app, page }) => {
  const packages = ["P", "Q"].map((name) => ({ name, tasks: [{ name: `In ${name}` }] }));
  const scenarios = [{ name: "Nightly", package: "Q", expect: { result: "success" } }];
  await openFile(app, Buffer.from(JSON.stringify({ packages, scenarios })));
  await app.select("Q");
  await page.keyboard.press("Delete");
  const panel = await app.show("Compare");
  await expect(panel).toContainText("Removed package Q");
  await expect(panel).toContainText('The scenario "Nightly" now fails');
});
