import type { Page } from "@playwright/test";
import { caseText, expect, test } from "./support/fixtures.ts";

const single = (name: string) => ({ packages: [{ name, tasks: [{ name: "Task" }] }] });

/** Holds back the next query of that name. Gives a way to wait for that, which in turn gives a way to send it after all. */
async function stickOn(page: Page, query: string) {
  const watch = await page.evaluateHandle(
    (wanted) => ({
      held: new Promise<() => void>((done) => {
        const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (this: Worker, message: [session: number, name: string]) {
          if (message[1] !== wanted) return post.call(this, message);
          Worker.prototype.postMessage = post;
          done(() => post.call(this, message));
        };
      }),
    }),
    query,
  );
  return () => watch.evaluateHandle(({ held }) => held);
}

test("a worker that dies is replaced, with the text and the run intact", async ({ app, page, watch }) => {
  await app.write(single("Kept"));
  const workers = page.workers();
  await Promise.all(
    workers.map((worker) => worker.evaluate(() => void setTimeout(reportError, 0, new Error("crash")))),
  );
  await expect.poll(() => page.workers().filter((worker) => workers.includes(worker))).toEqual([]);
  watch.errors.splice(0);

  await app.button("Restart").click();
  await app.expectResults({ "Kept/Task": "notRun" });
  await app.setOutcome("Kept/Task", "Fail");
  await expect(app.result).toHaveText("Failure");
});

test("a newer run does not wait for a worker that is stuck on an older one", async ({ app, page }) => {
  const stuck = await stickOn(page, "Load");
  await app.paste(single("Older"));
  await stuck();
  await app.write(single("Newer"));
  await app.expectResults({ "Newer/Task": "success" });
});

test("a newer run does not wait for a worker that is stuck on a completion", async ({ app, page }) => {
  const stuck = await stickOn(page, "Complete");
  await app.editor.press("Control+Space");
  await stuck();
  await app.write(single("Newer"));
  await app.expectResults({ "Newer/Task": "success" });
});

test("a late answer about the cursor does not undo a newer selection", async ({ app, page }) => {
  const stuck = await stickOn(page, "PathAt");
  await app.editor.press("ControlOrMeta+End");
  const held = await stuck();
  await app.title("Load/Quick load").click();
  await held.evaluate((send) => send());
  await app.expectSelected("Load/Quick load");
});

test("an engine that cannot be downloaded is reported, and the text still shows", async ({
  page,
  context,
  site,
  watch,
}) => {
  await context.route(/assets\/reader-/, (route) => route.abort());
  await page.goto(site.url);
  await expect(page.getByText("could not be loaded").first()).toBeVisible();
  await expect(page.getByRole("textbox", { name: "Package JSON" })).toContainText("MyBool");
  watch.errors.splice(0);
});

// The SQLite driver decodes text in the middle of a query. Starting another query from there makes the engine panic.
const reenter = () => {
  const { decode } = TextDecoder.prototype;
  TextDecoder.prototype.decode = function (...bytes) {
    TextDecoder.prototype.decode = decode;
    dispatchEvent(new MessageEvent("message", { data: [0, "Close", new Uint8Array()] }));
    return decode.apply(this, bytes);
  };
};

test("a panic keeps its message", async ({ app, page, watch }) => {
  await app.write(caseText("tasks/transaction"));
  await Promise.all(page.workers().map((worker) => worker.evaluate(reenter).catch(() => {})));
  await app.paste(`${caseText("tasks/transaction")} `);
  await expect.poll(() => watch.errors.join()).toMatch(/panicked at .*\n.*already borrowed/);
  await page.close();
  watch.errors.splice(0);
});
