import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures.ts";
import { Playground } from "./support/playground.ts";
import { chooseFromMenu, downloaded, heading, openFile, titled } from "./support/sharing.ts";
import { fragment } from "./support/tutorial.ts";

function storedTexts(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const drafts = Object.entries(localStorage).filter(([key]) => key.startsWith("precedent.draft."));
    return drafts.map(([, json]) => JSON.parse(json).text).toSorted();
  });
}

test("a reload in the middle of a broken edit loses nothing, and CRLF is saved as CRLF", async ({ app, page }) => {
  const text = `// Größe\n${titled("Mine")}\n`;
  await openFile(app, Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"));
  await expect(heading(app)).toHaveText("Mine");
  await app.editor.press("ControlOrMeta+End");
  await page.keyboard.type("half a tho");
  await page.reload();
  const typed = `${text}half a tho`;
  expect(await app.text()).toBe(typed);
  expect(await storedTexts(page)).toEqual([typed.replaceAll("\n", "\r\n")]);
  const file = await downloaded(app, () => page.keyboard.press("ControlOrMeta+s"));
  expect(file.bytes.toString()).toBe(typed.replaceAll("\n", "\r\n"));
});

test("a long text reaches storage and then the history, in two short tasks", async ({ app, page }) => {
  const long = `${titled("Long")}\n${`// ${"long ".repeat(200)}\n`.repeat(600)}`;
  await app.write(long);
  await expect.poll(() => page.evaluate(() => history.state.length), { timeout: 20_000 }).toBeGreaterThan(long.length);
  const storedFirst = await page.evaluateHandle(() => ({
    seen: new Promise<boolean>((done) => {
      const timer = setInterval(() => {
        if (!Object.values(localStorage).some((json) => json.includes("// §"))) return;
        clearInterval(timer);
        done(!history.state.includes("// §"));
      }, 10);
    }),
  }));
  await page.keyboard.insertText("// §");
  expect(await storedFirst.evaluate(({ seen }) => seen)).toBe(true);
  await expect.poll(() => page.evaluate(() => history.state.includes("// §"))).toBe(true);
});

test("opening anything keeps the draft, and Back and Forward go through the documents", async ({ app, page }) => {
  await app.write(titled("Typed"));
  await chooseFromMenu(app, "Examples", "Success");
  await expect(heading(app)).toHaveText(/^Success/);
  await page.evaluate((hash) => (location.hash = hash), fragment(titled("Linked")));
  await expect(heading(app)).toHaveText("Linked");
  await app.write(titled("Linked and changed"));
  await expect(page).toHaveURL(app.url);
  await chooseFromMenu(app, "Open", "New package");
  await expect(heading(app)).toHaveText("Package");

  const go = async (steps: number, title: string | RegExp) => {
    await page.evaluate((delta) => history.go(delta), steps);
    await expect(heading(app)).toHaveText(title);
  };
  await go(-1, "Linked and changed");
  await go(-2, "Typed");
  await app.write(titled("Typed again"));
  await go(1, /^Success/);

  await chooseFromMenu(app, "Open", "Drafts");
  const rows = page.getByRole("dialog", { name: "Drafts" }).getByRole("listitem");
  await expect(rows).toHaveText([/^Typed again/, /^Linked and changed/]);
  await app.expectAccessible();
  await app.button("Delete Linked and changed").click();
  await app.button("Delete for good").click();
  await rows.getByRole("button", { name: /^Typed again/ }).click();
  await expect(heading(app)).toHaveText("Typed again");
  expect(await storedTexts(page)).toEqual([titled("Typed again")]);
});

test("a tab and its duplicate each keep their own text", async ({ app, page, context }) => {
  await app.write(titled("First"));
  // A duplicate starts with a copy of the tab's history.
  const copy = new Playground(await context.newPage(), app.url);
  await copy.page.addInitScript(
    (state) => history.state ?? history.replaceState(state, ""),
    await page.evaluate(() => history.state),
  );
  await copy.open();
  await expect(heading(copy)).toHaveText("First");
  await copy.write(titled("Second"));
  await expect.poll(() => storedTexts(page)).toEqual([titled("First"), titled("Second")]);

  await app.write(titled("First, changed"));
  await Promise.all([page.reload(), copy.page.reload()]);
  await expect(heading(app)).toHaveText("First, changed");
  await expect(heading(copy)).toHaveText("Second");
  expect(await storedTexts(page)).toEqual([titled("First, changed"), titled("Second")].toSorted());
});

test("a stored draft of the first format opens, and full storage is reported without evicting it", async ({
  page,
  site,
}) => {
  const draft = readFileSync("tests/browser/fixtures/draft-v1.json", "utf8");
  await page.addInitScript((json) => {
    localStorage["precedent.draft.1"] = json;
    localStorage["precedent.draft.2"] = JSON.stringify({ version: 2, text: "newer", more: "x".repeat(2000) });
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage[`filler ${size}`] = "x".repeat(size);
      } catch {
        // A smaller piece may still fit.
      }
    }
  }, draft);
  const app = new Playground(page, site.url);
  await app.open();
  await app.expectResults({ "P/A": "failure" });

  const long = `// ${"long ".repeat(100)}\n${titled("Long", "B")}`;
  await app.write(long);
  await expect(page.getByRole("alert")).toContainText("storage is too full");
  await app.expectResults({ "P/B": "success" });
  expect(await storedTexts(page)).toEqual([JSON.parse(draft).text, "newer"]);

  await app.button("Delete old drafts…").click();
  const rows = page.getByRole("dialog").getByRole("listitem");
  await expect(rows).toHaveText([/^Größe/, /cannot read it/]);
  await app.button("Delete Untitled").click();
  await app.button("Delete for good").click();
  await expect(rows).toHaveText([/^Long/, /^Größe/]);
  await expect(page.getByText("storage is too full")).toBeHidden();
});

test("blocked storage is reported, and a reload still keeps the text", async ({ page, site }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Blocked", "SecurityError");
      },
    });
  });
  const app = new Playground(page, site.url);
  await app.open();
  await app.write(titled("Unsaved"));
  await expect(page.getByRole("alert")).toContainText("blocks storage");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.accept());
  await Promise.all([asked, page.reload()]);
  await expect(heading(app)).toHaveText("Unsaved");
  await expect(page.getByRole("alert")).toContainText("blocks storage");
});

test("what is typed in a dialog or a text area is in the draft, unless it is discarded", async ({ page, site }) => {
  const app = new Playground(page, site.url);
  const expectStored = (...texts: string[]) =>
    expect.poll(() => storedTexts(page)).toEqual(texts.map((text) => expect.stringContaining(text)));
  const script = async (typed: string) => {
    await app.button("Edit script").click();
    await page.getByRole("textbox", { name: "Script" }).fill(typed);
    await expectStored(typed);
  };
  await app.open(
    fragment(JSON.stringify({ packages: [{ name: "P", tasks: [{ name: "S", type: "script" }] }] }), {
      selection: ["P/S"],
    }),
  );
  await script("// dropped");
  await app.button("Discard changes").click();
  await expectStored();

  await script("// kept");
  await page.reload();
  await expect(app.button("Edit script")).toBeVisible();
  expect(await app.text()).toContain("// kept");
  await page.locator('[data-path="P/S"]').click();
  await app.show("Properties");
  await app.panel("Properties").getByRole("textbox", { name: "Description" }).fill("half a tho");
  await expectStored("half a tho");

  await chooseFromMenu(app, "Open", "New package");
  await page.goBack();
  await app.show("Inspector");
  await script("// left behind");
  await page.goForward();
  await expect(heading(app)).toHaveText("Package");
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.goBack();
  await expect(heading(app)).toHaveText("P");
  expect(await app.text()).toMatch(/left behind.*half a tho|half a tho.*left behind/s);
});
