// A trial on the built page: it is opened, each panel is looked at, and a key is typed.
/* oxlint-disable no-await-in-loop -- A person does one thing at a time. */
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, expect, type Page } from "@playwright/test";
import { Playground } from "../../tests/browser/support/playground.ts";
import { chooseFromMenu } from "../../tests/browser/support/sharing.ts";
import type { Outcome, Trial } from "./trial.ts";

/** The longest that the page may go without answering. */
const MAX_SECONDS = 2;
const PATIENCE_MS = 180_000;
const TABS = [
  "Setup",
  "Package Explorer",
  "JSON",
  "Properties",
  "Timeline",
  "Console",
  "Data",
  "Events",
  "Compare",
  "Variables window",
];
const REFUSAL = ".toast.error, .banner.failure, dialog[open]";
const eventually = expect.configure({ timeout: PATIENCE_MS });

export async function onPage(trial: Trial, file: string, browser: Browser, url: string): Promise<Outcome> {
  const outcome: Outcome = { ending: "", seconds: 0, megabytes: 0, step: "", faults: [] };
  const page = await browser.newPage({ viewport: { width: 1400, height: 860 }, serviceWorkers: "block" });
  page.setDefaultTimeout(PATIENCE_MS);
  const app = new Playground(page, url);
  await app.open();
  let step = "open";
  const fault = (what: unknown) => void outcome.faults.push(`${step}: ${String(what).split("\n")[0]?.slice(0, 120)}`);
  page.on("pageerror", fault).on("crash", () => fault("the tab crashed"));
  const listening = listen(page, (seconds) => seconds > outcome.seconds && Object.assign(outcome, { seconds, step }));

  const act = async (name: string, action: () => Promise<unknown>) => {
    step = name;
    await action();
    await eventually(page.locator("[aria-busy=true]")).toHaveCount(0);
    for (const death of await page
      .locator(".toast.error, .banner.failure")
      .filter({ hasText: "The engine" })
      .allTextContents())
      throw death;
  };
  const show = (name: string) => act(name, () => app.show(name));
  try {
    await act("open", () => open(page, app, trial, file));
    outcome.ending = await ending(page);
    if (!outcome.ending.startsWith("refused")) {
      for (const tab of TABS) await show(tab);
      if (trial.also) await show(trial.also === "test" ? "Scenarios" : "Explore");
      await act("step back", () => app.button("Step back").click());
      await act("select", () => page.locator("[data-path]").last().dispatchEvent("click"));
      await show("Inspector");
      const map = page.getByRole("button", { name: /^Map of/ });
      if (await map.isVisible())
        await act("map", () => map.click().then(() => page.locator(".map-package").first().waitFor()));
    }
    if (await page.locator("dialog[open]").count()) await page.keyboard.press("Escape");
    await act("type", () => page.locator(".editor .cm-content").press("Backspace"));
  } catch (error) {
    fault(error);
  }
  outcome.megabytes = await peakMegabytes(browser);
  await page.close();
  await listening;
  if (outcome.seconds > MAX_SECONDS)
    outcome.faults.push(`${outcome.step}: no answer for ${outcome.seconds.toFixed(1)} s`);
  return outcome;
}

async function open(page: Page, app: Playground, { kind }: Trial, file: string): Promise<void> {
  await eventually(page).toHaveTitle(/·/);
  const first = await page.title();
  if (kind === "link") {
    await page.evaluate((fragment) => void (location.hash = fragment), readFileSync(file, "utf8"));
  } else {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), chooseFromMenu(app, "Open", "Files")]);
    await chooser.setFiles(file);
  }
  await page.waitForFunction(
    ([title, refusal]) => document.title !== title || document.querySelector(refusal),
    [first, REFUSAL] as const,
    { polling: 100 },
  );
}

async function ending(page: Page): Promise<string> {
  const refusals = await page.locator(REFUSAL).allTextContents();
  if (refusals.length > 0) return `refused: ${refusals.join(" ")}`;
  const result = (await page.locator(".stage-result").innerText()).trim().toLowerCase();
  return result === "stopped" ? `stopped: ${await page.locator(".banner.warning").textContent()}` : result;
}

/** Asks the main thread again and again until the page closes, and tells the processor time between two answers. */
async function listen(page: Page, heard: (seconds: number) => void): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  let before: number | undefined;
  try {
    for (;;) {
      await Promise.all([session.send("Runtime.evaluate", { expression: "0" }), sleep(50)]);
      const now =
        (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime")?.value ??
        Number.NaN;
      heard(now - (before ?? now));
      before = now;
    }
  } catch {
    // The page has closed or crashed, and its own listeners tell which.
  }
}

/** Of the tab's process, which holds its workers too. */
async function peakMegabytes(browser: Browser): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(({ id }) => peakOf(id)));
}

function peakOf(process: number): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${process}/status`, "utf8"))?.[1] ?? 0) / 1024;
}
