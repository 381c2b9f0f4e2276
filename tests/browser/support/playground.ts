import { readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { type Locator, type Page, expect } from "@playwright/test";

/** The text of a document in `tests/cases`. */
export function caseText(name: string): string {
  return readFileSync(`tests/cases/${name}.json`, "utf8");
}

/** The playground, in its user's terms. Each action returns once the run that it causes is on show. */
export class Playground {
  readonly page: Page;
  readonly url: string;
  readonly editor: Locator;
  /** How the run ended. */
  readonly result: Locator;
  readonly inspector: Locator;
  readonly events: Locator;
  readonly scenario: Locator;

  constructor(page: Page, url: string) {
    this.page = page;
    this.url = url;
    this.editor = page.getByRole("textbox", { name: "Package JSON" });
    this.result = page.getByRole("status", { name: "Result of the run" });
    this.inspector = this.panel("Inspector");
    this.events = this.panel("Events").locator(".event");
    this.scenario = page.getByRole("button", { name: /^Scenario / });
  }

  async open(fragment = ""): Promise<void> {
    await this.go(fragment);
    await this.page.locator(".editor .cm-content").waitFor({ state: "attached" });
    await this.settled();
  }

  /** The page itself moves from one link to another, since Firefox's driver can wait for ever on such a move. */
  async go(fragment: string): Promise<void> {
    const [here, there] = [this.page.url(), this.url + fragment];
    const staysOnPage = fragment.startsWith("#") && here.split("#")[0] === this.url && here !== there;
    if (!staysOnPage) return void (await this.page.goto(there));
    await this.page.evaluate(async (address) => {
      const moved = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
      location.assign(address);
      await moved;
    }, there);
  }

  /** Brings a panel to the front, and opens it from the View menu if it is closed. */
  async show(name: string): Promise<Locator> {
    const panel = this.panel(name);
    if (await panel.isVisible()) return panel;
    const tab = this.page.getByRole("tab", { name, exact: true });
    await ((await tab.isVisible()) ? tab.click() : this.view(name));
    await expect(panel).toBeVisible();
    return panel;
  }

  /** Ticks or clears an item of the View menu. */
  async view(name: string): Promise<void> {
    await this.button("View").click();
    const items = this.page.getByRole("menuitemradio");
    await items.filter({ has: this.page.getByText(name, { exact: true }) }).click();
  }

  async settled(): Promise<void> {
    await expect(this.page.getByRole("region", { name: "Control flow" })).toHaveAttribute("aria-busy", "false");
  }

  /** Pastes over the whole text. */
  async write(document: string | object): Promise<void> {
    await this.paste(document);
    await this.settled();
  }

  /** As `write`, without waiting for the run. */
  async paste(document: string | object): Promise<void> {
    await this.editor.press("ControlOrMeta+a");
    const text = typeof document === "string" ? document : JSON.stringify(document, null, 2);
    await this.editor.evaluate((editor, data) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", data);
      // Firefox's ClipboardEvent cannot be given data.
      editor.dispatchEvent(Object.assign(new Event("paste", { bubbles: true, cancelable: true }), { clipboardData }));
    }, text);
  }

  /** The whole text, of which the editor draws only a part. A dialog that is saving closes first, and its edit is made. */
  async text(): Promise<string> {
    await expect(this.page.locator("dialog:modal")).toHaveCount(0);
    await this.settled();
    await this.editor.press("ControlOrMeta+a");
    return this.editor.evaluate((editor) => {
      const clipboardData = new DataTransfer();
      editor.dispatchEvent(Object.assign(new Event("copy", { bubbles: true, cancelable: true }), { clipboardData }));
      return clipboardData.getData("text/plain");
    });
  }

  panel(name: string): Locator {
    return this.page.getByRole("tabpanel", { name, exact: true });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** A box on the diagram. */
  box(path: string): Locator {
    return this.page.locator(`[data-path=${JSON.stringify(path)}]`);
  }

  /** The name on a box. The middle of a container is covered by what it holds. */
  title(path: string): Locator {
    return this.box(path).locator(".dg-name").first();
  }

  async expectResults(results: Record<string, string>): Promise<void> {
    await Promise.all(
      Object.entries(results).map(([path, result]) => expect(this.box(path)).toHaveAttribute("data-result", result)),
    );
  }

  async select(path: string): Promise<void> {
    await this.title(path).click();
    await this.expectSelected(path);
  }

  /** Only the heading counts, since the sections below it can name the same path. */
  async expectSelected(path: string): Promise<void> {
    await expect(this.inspector.locator(".inspector-heading").getByTitle(path, { exact: true })).toBeVisible();
  }

  async flip(name: string): Promise<void> {
    const toggle = this.page.getByRole("switch", { name, exact: true });
    const checked = await toggle.isChecked();
    await toggle.click();
    await expect(toggle).toBeChecked({ checked: !checked });
  }

  async setOutcome(path: string, outcome: "Run" | "Succeed" | "Fail" | "Ask"): Promise<void> {
    await this.select(path);
    const choice = this.inspector.getByRole("radio", { name: outcome });
    await choice.click();
    await expect(choice).toBeChecked();
  }

  async chooseScenario(name: string): Promise<void> {
    await this.scenario.click();
    await this.page.getByRole("menuitemradio", { name }).click();
    await this.settled();
  }

  async expectAccessible(): Promise<void> {
    const { violations } = await new AxeBuilder({ page: this.page }).analyze();
    expect(
      violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`)),
    ).toEqual([]);
  }
}
