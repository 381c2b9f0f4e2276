import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures.ts";

const explored = (name: string) => readFileSync(`tests/explore/${name}.json`, "utf8");
const openTab = (page: Page) => page.getByRole("tab", { name: "Explore", exact: true }).click();
const view = (page: Page, name: string) =>
  page.getByRole("radiogroup", { name: "View" }).getByRole("radio", { name }).click();

test("opposite conditions go from the warning, through the fix, to a run", async ({ app, page }) => {
  await app.write(readFileSync("www/lessons/05-never-runs.json", "utf8"));
  const warning = page.getByRole("list", { name: "Findings" }).getByText(/can never run: both constraints must hold/);
  await expect(warning).toBeVisible();
  await expect(app.box("Orders/Stage/Join")).toContainText("Never runs");

  await openTab(page);
  await expect(page.getByRole("status", { name: "Exploration" })).toHaveText("Complete");
  await expect(page.getByRole("list", { name: "Can never run" })).toContainText("but one needs");
  await app.expectAccessible();
  await app.button("Make the join OR").click();

  await app.expectResults({ "Orders/Stage/Join": "success" });
  await expect(warning).toBeHidden();
  await expect(page.getByRole("list", { name: "Can never run" })).toBeHidden();
});

test("a race is shown both ways, and a pin takes it away", async ({ app, page }) => {
  await app.write(explored("race"));
  await openTab(page);
  await app.button("Show it not run").click();
  await app.expectResults({ "P/Use": "notRun" });
  await app.button("Show it run").click();
  await app.expectResults({ "P/Use": "success" });

  await view(page, "Pins");
  await page.getByRole("button", { name: /^Durations/ }).click();
  await view(page, "Findings");
  await expect(page.getByRole("list", { name: "Depends on timing alone" })).toBeHidden();
});

test("the selected task is made to run and not to, and the table and coverage follow", async ({ app, page }) => {
  await app.write(explored("ranges"));
  await openTab(page);
  await app.select("P/Narrow");
  await expect(page.getByRole("list", { name: "Selected" })).toContainText("Runs when N is 11.");
  await app.button("Make it run").click();
  await app.expectResults({ "P/Narrow": "success" });
  await app.button("Make it not run").click();
  await app.expectResults({ "P/Narrow": "notRun" });

  await view(page, "Table");
  await expect(page.getByRole("table", { name: "Decision table" }).getByRole("row")).toHaveCount(5);
  await app.expectAccessible();

  await view(page, "Coverage");
  await expect(app.panel("Explore")).toContainText("cover 0 of 4");
  await app.button("Add 2 scenarios for the rest").click();
  await expect(app.panel("Explore")).toContainText("cover 2 of 4");
});

test("a long exploration can be canceled, and never holds up the run", async ({ app, page }) => {
  // Each repair needs a run of its own, which goes through the whole loop first.
  const names = Array.from({ length: 60 }, (_, index) => `T${index}`);
  const loop = { name: "Loop", type: "forLoop", init: "@I = 0", eval: "@I < 1500", assign: "@I = @I + 1" };
  const tasks = [
    { ...loop, tasks: [{ name: "Work" }] },
    ...names.flatMap((name) => [{ name }, { name: `Fix${name}` }]),
  ];
  const constraints = names.flatMap((name, index) => [
    { from: names[index - 1] ?? "Loop", to: name },
    { from: name, to: `Fix${name}`, on: "failure" },
  ]);
  await app.write({ packages: [{ name: "P", variables: [{ name: "I", value: 0 }], tasks, constraints }] });
  await openTab(page);
  await expect(page.getByRole("progressbar", { name: "Exploring" })).toBeVisible();
  await app.button("Restart").click();
  await app.expectResults({ "P/T59": "notRun" });
  await app.button("Cancel").click();
  await expect(page.getByRole("status", { name: "Exploration" })).toHaveText("Not complete", { timeout: 20_000 });
  await expect(app.button("Explore again")).toBeVisible();
});

const branch = (first: object) => ({
  packages: [
    {
      name: "P",
      variables: [{ name: "MyBool", value: false }],
      tasks: [{ name: "Decide", ...first }, { name: "Load" }],
      constraints: [{ from: "Decide", to: "Load", expression: "@MyBool" }],
    },
  ],
});

test("a pin outlasts a change of tab, and what rests on it names it", async ({ app, page }) => {
  await app.write(branch({}));
  await openTab(page);
  await view(page, "Pins");
  await app
    .panel("Explore")
    .getByRole("button", { name: /^MyBool/ })
    .click();
  await app.show("Events");
  await expect(app.panel("Explore")).toBeHidden();
  await openTab(page);
  await expect(page.getByRole("list", { name: "Can never run" })).toContainText("while MyBool is pinned to False");
  await app.expectAccessible();
});

test("findings are marked as out of date while the text is broken", async ({ app, page }) => {
  const status = page.getByRole("status", { name: "Exploration" });
  await app.write(branch({}));
  await openTab(page);
  await expect(status).toHaveText("Complete");
  await app.write("{ broken");
  await expect(status).toHaveText("Out of date");
  await expect(app.panel("Explore")).toContainText("These results are for the last text that ran.");
  await app.expectAccessible();
  await app.write(branch({}));
  await expect(status).toHaveText("Complete");
});

test("the answer to a script's question is a column of the table", async ({ app, page }) => {
  const script =
    'Dts.Variables["MyBool"].Value = MessageBox.Show("Load?", "", MessageBoxButtons.YesNo) == DialogResult.Yes;';
  await app.write(branch({ type: "script", language: "csharp", readWriteVariables: "MyBool", script }));
  await openTab(page);
  await view(page, "Table");
  const table = page.getByRole("table", { name: "Decision table" });
  await expect(table.getByRole("columnheader", { name: "if Answer to Decide" })).toBeVisible();
  await table.getByRole("row").filter({ hasText: "yes" }).getByRole("button", { name: "Show" }).click();
  await app.expectResults({ "P/Load": "success" });
});

test("like findings share a row, and a task outside the entry package names its own", async ({ app, page }) => {
  const own = { name: "Q", tasks: [{ name: "A" }, { name: "B" }], constraints: [{ from: "A", to: "B" }] };
  await app.write({ packages: [...branch({ type: "executePackage", package: "Q" }).packages, own] });
  await openTab(page);
  await view(page, "Coverage");
  await expect(page.getByRole("list", { name: "Not covered" }).getByRole("listitem")).toHaveText([
    "Decide → Load Q › A → B",
  ]);
});
