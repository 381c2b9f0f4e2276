import { Designer, type Point, middle } from "./support/designer.ts";
import { expect, test } from "./support/fixtures.ts";
import { Playground } from "./support/playground.ts";
import { chooseFromMenu, downloaded, openFile } from "./support/sharing.ts";

const TEXT = `{
  // Kept through every edit.
  "packages": [{
    "name": "P",
    "tasks": [{ "name": "A" }, { "name": "B" }, { "name": "S", "type": "sequence", "tasks": [{ "name": "In" }] }],
    "constraints": [{ "from": "A", "to": "B" }]
  }]
}
`;

const beside = ({ x, y }: Point, dx: number, dy: number): Point => ({ x: x + dx, y: y + dy });

test("a package is built from nothing without touching the JSON", async ({ app, page }) => {
  test.slow();
  const designer = new Designer(app);
  const editor = page.getByRole("dialog", { name: "Precedence Constraint Editor" });
  const editConstraint = async (path: string, edit: () => Promise<void>) => {
    const { x, y } = await designer.halfway(path);
    await page.mouse.dblclick(x, y);
    await edit();
    await editor.getByRole("button", { name: "OK" }).click();
    await app.settled();
  };
  const when = (expression: string) => async () => {
    await editor.getByLabel("Evaluation operation").selectOption({ label: "Expression and Constraint" });
    await editor.getByRole("textbox", { name: "Expression", exact: true }).fill(expression);
  };
  await chooseFromMenu(app, "Open", "New package");
  await designer.click("Package");
  await designer.rename("P");

  await test.step("add MyBool", async () => {
    await app.button("Add a variable").click();
    const window = app.panel("Variables window");
    await window.getByLabel("Data type of Variable").selectOption("Boolean");
    await window.getByLabel("Name of Variable").fill("MyBool");
    await designer.press("Enter");
    await app.button("Close Variables window").click();
    await expect(page.getByRole("switch", { name: "MyBool", exact: true })).not.toBeChecked();
    await app.expectResults({ P: "success" });
  });

  await test.step("branch on it", async () => {
    await designer.add("P", "Task", "Decide");
    await designer.add("P/Decide", "Task", "Yes");
    await designer.add("P/Decide", "Task", "No");
    await designer.connect("P/Decide", "P/Yes");
    await designer.connect("P/Decide", "P/No");
    await editConstraint("P/Decide=>Yes", when("@MyBool"));
    await editConstraint("P/Decide=>No", when("!@MyBool"));
    await app.expectResults({ "P/Decide": "success", "P/Yes": "notRun", "P/No": "success" });
    await app.flip("MyBool");
    await app.expectResults({ "P/Yes": "success", "P/No": "notRun" });
  });

  await test.step("copy the branch into a Sequence, and disable the original", async () => {
    await designer.add("P", "Sequence Container", "S");
    await designer.selectAll("P/Decide", "P/Yes", "P/No");
    await designer.press("ControlOrMeta+c");
    await designer.click("P/S");
    await designer.press("ControlOrMeta+v");
    await app.expectResults({ "P/S/Decide": "success", "P/S/Yes": "success", "P/S/No": "notRun", "P/Yes": "success" });
    await designer.selectAll("P/Decide", "P/Yes", "P/No");
    await designer.menu("P/Decide", "Disable");
    await app.expectResults({ "P/Decide": "disabled", "P/Yes": "disabled", "P/No": "disabled", "P/S/Yes": "success" });
  });

  await test.step("join the branches with OR", async () => {
    await designer.add("P/S/Yes", "Task", "Join");
    await designer.connect("P/S/Yes", "P/S/Join");
    await designer.connect("P/S/No", "P/S/Join");
    await app.expectResults({ "P/S/Join": "notRun" });
    await editConstraint("P/S/Yes=>Join", () => editor.getByRole("radio", { name: /Logical OR/ }).check());
    await app.expectResults({ "P/S/Join": "success" });
    await expect(designer.edge("P/S/No=>Join")).toHaveClass(/dg-or/);
  });

  await test.step("handle an error, with Propagate off", async () => {
    await designer.menu("P/S/Join", "Add an event handler…");
    await designer.pick("OnError");
    await designer.add("P/S/Join:OnError", "Task", "Log");
    await app.expectResults({ "P/S/Join:OnError/Log": "notRun" });
    await designer.click("P/S/Join");
    await app.inspector.getByRole("radio", { name: "Fail" }).click();
    await app.expectResults({ "P/S/Join": "failure", "P/S/Join:OnError/Log": "success", P: "failure" });
    await app.flip("Propagate OnError");
    await app.expectResults({
      "P/S/Join": "failure",
      "P/S/Join:OnError/Log": "success",
      "P/S": "success",
      P: "success",
    });
  });

  await app.button("Fit to view").click();
  await designer.menu("P", "Add a parent package");
  // Propagate protects only its own package: the error still reaches the task that called it.
  await app.expectResults({ P: "success", "Parent/Execute Package Task": "failure", Parent: "failure" });
});

test("drags edit a CRLF file and leave the rest in place; clicks and pans change nothing", async ({ app, page }) => {
  const designer = new Designer(app);
  await openFile(app, Buffer.from(TEXT.replaceAll("\n", "\r\n")));
  await designer.click("P/S/In");
  const start = await designer.at("P/A");
  await designer.drag(start, beside(start, 2, 2));
  const header = await designer.at("P");
  await designer.drag(header, beside(header, -10, -30));
  expect((await designer.at("P/A")).y).toBeCloseTo(start.y - 30, 0);
  await designer.holdConstraint("P/B", "P/A");
  await expect(page.locator(".designer-refusal")).toHaveText("That would make a cycle: A already leads to B.");
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await expect(app.button("Undo")).toBeDisabled();

  const places = () => Promise.all(["P/A", "P/B", "P/S", "P/S/In"].map((path) => designer.at(path)));
  const before = await places();
  await designer.connect("P/A", "P/S");
  await designer.drag(await middle(app.button("Add Script Task")), beside(await designer.at("P/B"), -20, 80));
  await app.expectResults({ "P/Script Task": "success" });
  expect(await places()).toEqual(before);

  const [a, b] = [await designer.at("P/A"), await designer.at("P/B")];
  await designer.press("Escape");
  await page.keyboard.down("Shift");
  await designer.drag(beside(a, -34, -34), b);
  await page.keyboard.up("Shift");
  await expect(designer.selected).toHaveCount(2);
  await designer.drag(a, beside(await designer.at("P/S/In"), 0, 34));
  await expect(designer.edge("P/S/A=>B")).toHaveAttribute("data-met", "true");

  const saved = (await downloaded(app, () => page.keyboard.press("ControlOrMeta+s"))).bytes.toString();
  expect(saved).toContain("// Kept through every edit.\r\n");
  expect(saved).toContain('"position"');
  expect(saved).not.toMatch(/[^\r]\n/);
  await app.button("Auto Layout").click();
  await app.settled();
  expect(await app.text()).not.toContain('"position"');
  await app.button("Undo").click({ clickCount: 4 });
  expect(await app.text()).toBe(TEXT);
});

test("the keyboard alone adds, connects, moves, wraps and cuts, and another tab pastes", async ({
  app,
  page,
  context,
}) => {
  // A browser gives this to the tab in front, but the headless shell does not.
  await context.grantPermissions(["clipboard-write"]);
  const designer = new Designer(app);
  await app.write(TEXT);
  await page.getByRole("application").focus();
  await designer.command("Go to P/B");
  await designer.press("Insert");
  await designer.pick("Data Flow Task");
  await designer.rename("Load");
  await designer.command("Go to P/B");
  await designer.press("c");
  await expect(page.getByRole("option", { name: /^A / })).toBeDisabled();
  await app.expectAccessible();
  await designer.pick("Load");
  await expect(designer.edge("P/B=>Load")).toHaveAttribute("data-met", "true");

  await designer.command("Go to P/Load");
  const place = await app.box("P/Load").getAttribute("transform");
  await designer.press("ControlOrMeta+ArrowDown");
  await expect(app.box("P/Load")).not.toHaveAttribute("transform", place ?? "");
  await designer.press("s");
  await designer.pick("P/B");
  await designer.press("m");
  await designer.pick("P/S");
  await designer.press("ControlOrMeta+g");
  await app.expectResults({ "P/S/Sequence Container/B": "success", "P/S/Sequence Container/Load": "success" });
  await designer.press("Shift+F10");
  await expect(page.getByRole("menuitem").first()).toBeFocused();
  await designer.press("Escape");
  await designer.press("ControlOrMeta+x");
  await expect(app.box("P/S/Sequence Container")).toHaveCount(0);

  const other = new Playground(await context.newPage(), app.url);
  await other.open();
  await other.write({ packages: [{ name: "Q", tasks: [{ name: "Sequence Container" }] }] });
  await other.page.getByRole("application").press("ControlOrMeta+v");
  await expect(new Designer(other).edge("Q/Sequence Container 1/B=>Load")).toHaveAttribute("data-met", "true");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 720 }, hasTouch: true });

  test("a finger connects, moves and opens the menu", async ({ app, page, context }) => {
    const designer = new Designer(app);
    const session = await context.newCDPSession(page);
    const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...touchPoints: Point[]) =>
      session.send("Input.dispatchTouchEvent", { type, touchPoints });
    const swipe = async (from: Point, to: Point) => {
      await touch("touchStart", from);
      await touch("touchMove", { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 });
      await touch("touchMove", to);
      await touch("touchEnd");
    };
    await app.write(TEXT);
    await page.evaluate(() => scrollTo(0, 0));
    const b = await designer.at("P/B");
    await page.touchscreen.tap(b.x, b.y);
    await swipe(await middle(designer.handle("P/B")), await designer.at("P/S"));
    await expect(designer.edge("P/B=>S")).toHaveAttribute("data-met", "true");

    await touch("touchStart", await designer.at("P/A"));
    const disable = page.getByRole("menuitem", { name: "Disable" });
    await disable.waitFor();
    await touch("touchEnd");
    await disable.tap();
    await app.expectResults({ "P/A": "disabled" });
    await swipe(await designer.at("P/A"), await designer.at("P/S/In"));
    await app.expectResults({ "P/S/A": "disabled" });
  });
});

test("a double click in the toolbox adds one task, and the constraint editor keeps the focus", async ({
  app,
  page,
}) => {
  await app.write(TEXT);
  const { x, y } = await new Designer(app).halfway("P/A=>B");
  await page.mouse.dblclick(x, y);
  await expect(page.getByRole("table", { name: "Truth table" })).toBeVisible();
  await expect(page.getByLabel("Evaluation operation")).toBeFocused();
  await app.button("Cancel").click();

  await page.getByRole("button", { name: /^Add Sequence/ }).dblclick();
  await app.settled();
  expect((await app.text()).match(/"sequence"/g)).toHaveLength(2);
});

test("the toolbox shows its names while a new package is built, and not in the next document", async ({ app }) => {
  await chooseFromMenu(app, "Open", "New package");
  await app.button("Add Task").click();
  await app.expectResults({ "Package/Task": "success" });
  await expect(app.button("Toolbox names")).toHaveAttribute("aria-pressed", "true");
  await app.page.goBack();
  await expect(app.button("Toolbox names")).toHaveAttribute("aria-pressed", "false");
});
