import { expect, test } from "./support/fixtures.ts";

test("broken JSON is marked at its place, and the last picture stays", async ({ app, page }) => {
  const written = await app.text();
  const line = written.split("\n").findIndex((each) => each.includes('"to": "Quick load"')) + 1;
  await app.write(written.replace('"to": "Quick load"', '"to": "Quick lod"'));
  await expect(app.editor.locator(".cm-lintRange-error")).toHaveText(/^"?Quick lod"?$/);
  await expect(page.getByRole("list", { name: "Findings" })).toContainText(new RegExp(`Quick load.*line ${line}`));

  await app.write(written.replace('"name": "Decide" }', '"name": "Decide"'));
  await expect(app.editor.locator(".cm-lintRange-error, .cm-lintPoint-error").first()).toBeAttached();
  await expect(page.getByText("The diagram shows the last text that ran.")).toBeVisible();
  await app.expectResults({ "Load/Full load": "failure" });
  await app.expectAccessible();

  await app.write(written);
  await expect(page.getByRole("list", { name: "Findings" })).toBeHidden();
  await expect(app.result).toHaveText("Failure");
});

test("keys, words and task names are completed", async ({ app, page }) => {
  const complete = async (typed: string, option: string) => {
    await page.keyboard.type(typed);
    // The earlier list stays on show, disabled, until the worker has answered.
    await page
      .locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)")
      .getByText(option, { exact: true })
      .click();
  };
  const tail = " }] }] }";
  await app.write(
    `{ "packages": [{ "name": "P", "tasks": [{ "name": "Alpha" }, { "name": "Beta" }],\n"constraints": [{ "from": "Alpha", ${tail}`,
  );
  for (const _ of tail) await page.keyboard.press("ArrowLeft");
  await complete('"t', "to");
  await complete("B", "Beta");
  await complete(', "on": "f', "failure");
  await app.expectResults({ "P/Alpha": "success", "P/Beta": "notRun" });
  expect(JSON.parse(await app.text()).packages[0].constraints).toEqual([{ from: "Alpha", to: "Beta", on: "failure" }]);
});

test("findings that open while one types do not cover the cursor", async ({ app, page }) => {
  await app.write({ packages: [{ name: "P", tasks: Array.from({ length: 40 }, (_, n) => ({ name: `T${n}` })) }] });
  await page.keyboard.type("oops");
  await expect(page.getByRole("list", { name: "Findings" })).toContainText("not valid JSON");
  await expect(app.editor.locator(".cm-line", { hasText: "oops" })).toBeInViewport();
});

test("a list of completions that is cut says so, until more is typed", async ({ app, page }) => {
  const tasks = JSON.stringify(Array.from({ length: 201 }, (_, index) => ({ name: `T${index}` })));
  await app.write(`{ "packages": [{ "name": "P", "tasks": ${tasks},\n"constraints": [{ "from": `);
  await page.keyboard.type('"T');
  const list = page.getByRole("listbox", { name: "Completions" });
  await expect(list.getByText("The first 200. Type more to find the others.")).toBeInViewport();
  await page.keyboard.type("20");
  await expect(list).toHaveText("T20T200");
});

test("the editor, the diagram and the inspector share one selection", async ({ app }) => {
  await app.select("Load/Quick load");
  await expect(app.editor.locator(".cm-selected-object")).toHaveText([/"name": "Quick load"/]);

  await app.editor.getByText('"Decide"').first().click();
  await expect(app.inspector.getByRole("heading", { name: "Decide" })).toBeVisible();
});

test("the cursor selects again at the same place after typing", async ({ app, page }) => {
  const tail = '" }] }] }';
  await app.write(`{ "packages": [{ "name": "P", "tasks": [{ "name": "T1${tail}`);
  for (const _ of tail) await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Shift+ArrowLeft");
  await expect(app.inspector.getByRole("heading", { name: "T1" })).toBeVisible();
  await page.keyboard.press("2");
  await app.expectResults({ "P/T2": "success" });
  await page.keyboard.press("Shift+ArrowLeft");
  await expect(app.inspector.getByRole("heading", { name: "T2" })).toBeVisible();
});
