// `precedent check` and `precedent explore` beside `precedent run`, on generated shapes and on real packages.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { globSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { SHAPES, nestedHandlers } from "./explore-shapes.ts";
import { type Figure, inTurns, timed } from "./timing.ts";

const COMMAND = process.env["PRECEDENT"] ?? "target/release/precedent";
/** A folder of real `.dtsx` files, which the project does not carry. */
const REAL = process.env["PRECEDENT_PACKAGES"];

interface Times {
  run: number;
  check: number;
  explore: number;
  complete: boolean;
}

const precedent = (...words: string[]) => spawnSync(COMMAND, words, { encoding: "utf8", maxBuffer: 1 << 28 });

async function measure(file: string, rounds: number): Promise<Times> {
  let complete = false;
  const command = (name: string) => () =>
    timed(
      () => precedent(name, file, "--json"),
      ({ stdout }) => {
        const printed = JSON.parse(stdout);
        if (name === "explore") complete = printed.complete;
      },
    );
  const [run, check] = await inTurns(command("run"), command("check"), rounds);
  const [, explore] = await inTurns(command("run"), command("explore"), rounds, 0);
  return { run, check, explore, complete };
}

function figure(work: string, ours: number, against: number, what: string, atMost: number): Figure {
  return {
    work,
    ours: `${ours.toFixed(0)} ms`,
    against: `${what}, ${against.toFixed(0)} ms`,
    ratio: ours / against,
    target: { atMost },
  };
}

function worstBesideRun(name: string, all: Times[]): Figure[] {
  return (["check", "explore"] as const).map((command) => {
    const worst = all.reduce((a, b) => (a[command] / a.run > b[command] / b.run ? a : b));
    return figure(`\`${command}\`, ${name}`, worst[command], worst.run, "`run`", command === "check" ? 20 : 200);
  });
}

export async function explorations(): Promise<Figure[]> {
  const root = mkdtempSync(join(tmpdir(), "precedent-"));
  const measured: Times[] = [];
  const generated = async (document: object) => {
    const file = join(root, "shape.json");
    writeFileSync(file, JSON.stringify(document));
    const times = await measure(file, 3);
    assert.ok(times.complete, "a figure must not be met by giving up");
    measured.push(times);
    return times.explore;
  };
  const figures: Figure[] = [];
  for (const [name, shape] of Object.entries(SHAPES)) {
    // oxlint-disable-next-line no-await-in-loop -- Trials must not overlap.
    const [few, some, many] = [await generated(shape(10)), await generated(shape(100)), await generated(shape(1000))];
    figures.push(figure(`Explore 100 ${name}`, some, few, "10 of them", 15));
    figures.push(figure(`Explore 1,000 ${name}`, many, some, "100 of them", 15));
  }
  const [shallow, deep] = [await generated(nestedHandlers(10)), await generated(nestedHandlers(20))];
  figures.push(figure("Explore a handler at each of 20 levels", deep, shallow, "10 levels", 3));
  figures.push(...worstBesideRun("the worst of those", measured));
  rmSync(root, { recursive: true });
  return [...figures, ...(REAL ? await realPackages(REAL) : [])];
}

async function realPackages(folder: string): Promise<Figure[]> {
  const all: Times[] = [];
  const packages = globSync(`${folder}/**/*.dtsx`);
  const projects = [...new Set(packages.map(dirname)), ...globSync(`${folder}/**/*.ispac`)];
  // oxlint-disable-next-line no-await-in-loop -- Trials must not overlap.
  for (const file of [...packages, ...projects]) all.push(await measure(file, 3));
  const incomplete = all.filter((times) => !times.complete).length;
  return [
    ...worstBesideRun(`the worst of ${all.length} real packages and projects`, all),
    {
      work: "Incomplete searches of those",
      ours: `${incomplete}`,
      against: `all, ${all.length}`,
      ratio: incomplete / all.length,
      target: { atMost: 0.1 },
    },
  ];
}
