import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { expect } from "./support/fixtures.ts";
import { Playground } from "./support/playground.ts";
import { downloaded, heading, openFile, share, titled } from "./support/sharing.ts";
import { fragment, test } from "./support/tutorial.ts";

const HTML = `<img src=x onerror="window.hacked=1">&amp;'"><svg onload=hacked=1>`;
const SECRET = "hunter2-9000";
const HOSTILE = JSON.stringify({
  title: `</script></iframe>${HTML}${SECRET}`,
  description: HTML,
  packages: [
    {
      name: "P",
      parameters: [{ name: "Code", value: SECRET, sensitive: true }],
      tasks: [
        { name: "<b>&lt;x", description: HTML },
        { name: "B", outcome: { errors: [{ code: 1, description: HTML }] } },
      ],
      constraints: [{ from: "<b>&lt;x", to: "B", expression: `"${SECRET}" != "<i>"` }],
    },
  ],
  scenarios: [{ name: HTML, description: HTML }],
});

/** Comments that pack to about this many characters. They are in short words, or they would be taken for keys. */
function noise(length: number): string {
  return Array.from(
    { length: length / 90 },
    (_, line) => `// ${hash("sha512", String(line)).replaceAll(/.{8}/g, "$& ")}\n`,
  ).join("");
}

test(
  "a link gives a clean profile the same text, scenario, selection and moment",
  { tag: "@chromium" },
  async ({ app, page, context, browser }) => {
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await app.write(`// A comment\n${await app.text()}`);
    await app.flip("MyBool");
    const text = await app.text();
    await app.select("Load/Decide");
    const slider = page.getByRole("slider").first();
    await slider.fill("6");
    await app.expectResults({ "Load/Quick load": "running" });

    const dialog = await share(app);
    await expect(dialog.getByText("Copied")).toBeVisible();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await expect(dialog).toContainText(`${link.length} characters`);
    await expect(dialog).not.toContainText("may cut");
    await app.expectAccessible();

    const other = new Playground(await browser.newPage(), link);
    await other.open();
    await other.expectResults({ "Load/Decide": "success", "Load/Quick load": "running", "Load/Full load": "notRun" });
    await expect(other.scenario).toHaveText((await app.scenario.textContent()) ?? "");
    await other.expectSelected("Load/Decide");
    await expect(other.page.getByRole("slider").first()).toHaveValue("6");
    expect(await other.text()).toBe(text);
    await other.page.close();
  },
);

test("a link that is cut off, damaged or oversized says so, and a stored one opens", async ({ page, site }) => {
  const [app, whole] = [new Playground(page, site.url), fragment(titled("Whole"))];
  const refused = async (link: string, words: string) => {
    await app.go(link);
    await expect(page.getByRole("dialog", { name: "This link cannot be opened" })).toContainText(words);
    await app.button("OK").click();
  };
  await refused(whole.slice(0, -20), "cut off");
  await app.write(titled("Mine"));
  await refused(whole.replace("#v1.e", "#v1.A"), "damaged");
  await refused(fragment(" ".repeat(17 << 20)), "16 MB");
  await expect(heading(app)).toHaveText("Mine");

  await app.open(`#${readFileSync("crates/analysis/share/tests/fixtures/v1.link", "utf8").trim().split("#")[1]}`);
  await app.expectResults({ P: "running", "P/A": "success" });
});

test("a long link comes with a warning, and a file takes the place of one past a million", async ({ app, page }) => {
  await app.write(noise(3000) + titled("Long"));
  await expect(await share(app)).toContainText("may cut a link of more than 2,000 characters");
  await page.keyboard.press("Escape");

  await openFile(app, Buffer.from(noise(1_100_000) + HOSTILE));
  await expect(heading(app)).toContainText(SECRET);
  const dialog = await share(app);
  await expect(dialog).toContainText("Send the file instead", { timeout: 30_000 });
  await expect(dialog.getByRole("textbox")).toBeHidden();
  const file = await downloaded(app, () => app.button("Download as a file").first().click());
  expect(file.bytes.toString()).toBe(noise(1_100_000) + HOSTILE.replaceAll(SECRET, "removed1"));
});

test("HTML in a link stays text on the page, in images and in snippets, which hold no secret", async ({
  page,
  site,
  tutorial,
}) => {
  const app = new Playground(page, site.url);
  const expectOnlyText = async () => {
    await expect(page.locator("img[src=x], svg[onload], svg b, svg i")).toHaveCount(0);
    expect(await page.evaluate(() => "hacked" in window)).toBe(false);
  };
  await app.open(fragment(HOSTILE, { scenario: HTML, selection: ["P/<b>&lt;x"] }));
  await app.show("Events");
  await Promise.all(
    [heading(app), app.scenario, app.inspector, app.panel("Events")].map((part) => expect(part).toContainText(HTML)),
  );
  await expect(app.box("P/<b>&lt;x")).toContainText("<b>&lt;x");

  const dialog = await share(app);
  await expect(dialog.getByRole("region", { name: "Left out" })).toContainText("P › parameters › Code › value");
  await expect(dialog).not.toContainText(SECRET);
  await expectOnlyText();

  await share(app, "Export");
  const svg = (await downloaded(app, () => app.button("SVG").click())).bytes.toString();
  const png = await downloaded(app, () => app.button("PNG").click());
  expect(png.bytes.readUInt32BE(16)).toBe(2 * Number(/width="(\d+)"/.exec(svg)?.[1]));
  expect(svg + png.name).not.toContain(SECRET);

  await share(app, "Embed");
  await dialog.getByRole("checkbox", { name: "Description" }).click();
  const preview = dialog.locator("iframe[src*=panels]").contentFrame();
  await expect(preview.locator('[data-path="P/B"]')).toHaveAttribute("data-result", "failure");
  const snippets = await Promise.all(
    ["Iframe", "Element"].map((name) => dialog.getByRole("textbox", { name }).inputValue()),
  );
  for (const snippet of snippets) {
    expect(snippet + inflateSync(Buffer.from(/#v1\.([\w-]+)/.exec(snippet)?.[1] ?? "", "base64url"))).not.toContain(
      SECRET,
    );
  }

  await tutorial(snippets.toReversed().join("\n"), { "diagram.svg": svg });
  await expect(page.locator('precedent-demo [data-path="P/B"]')).toHaveAttribute("data-result", "failure");
  await expect(page.locator("iframe")).toHaveAttribute("title", `</script></iframe>${HTML}removed1`);
  await expectOnlyText();

  const drawn = await page.evaluate((text) => {
    const { documentElement: root } = new DOMParser().parseFromString(text, "image/svg+xml");
    return { strays: root.querySelectorAll("parsererror, b, i, img, script").length, text: root.textContent };
  }, svg);
  expect(drawn).toEqual({ strays: 0, text: expect.stringMatching(/<b>&lt;x.*"<i>"|"<i>".*<b>&lt;x/s) });
});
