// The engine's work as trials, and run() against XState.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { xz } from "@napi-rs/lzma";
import { createActor, createMachine } from "xstate";
import { check, layout, run } from "../pkg/index.js";
import { type Figure, inTurns, type Trial, timed } from "./timing.ts";
import { asDtsx, asLoop, asPackage, chain, type Graph, REAL_SHAPES, type Workload } from "./workloads.ts";

export function running(tasks: number, passes: number): Trial {
  const text = asLoop(chain(tasks), passes);
  return () =>
    timed(
      () => run(text),
      ({ started }) => assert.equal(started.length, 2 + tasks * passes),
    );
}

export function checking(graph: Graph): Trial {
  const text = asPackage(graph);
  return () =>
    timed(
      () => check(text),
      (problems) => assert.deepEqual(problems, []),
    );
}

export function layingOut(graph: Graph): Trial {
  const text = asPackage(graph);
  return () =>
    timed(
      () => layout(text),
      ({ boxes }) => assert.equal(boxes.length, graph.nodes.length + 1),
    );
}

export function importing(graph: Graph): Trial {
  const file = Buffer.from(asDtsx(graph));
  const { assets } = JSON.parse(readFileSync("dist/assets.json", "utf8"));
  const module = new Uint8Array(xz.decompressSync(readFileSync(`dist/${assets["precedent-importer.wasm"]}`)));
  // The site has this script only inside the importer's worker.
  const glue = pathToFileURL(`${process.env.CARGO_TARGET_DIR ?? "target"}/wasm-bindgen/release/precedent-importer.js`);
  return async () => {
    const importer: typeof import("wasm-bindgen:precedent-importer") = await import(glue.href);
    await importer.default({ module_or_path: module });
    const batch = new importer.Batch();
    const work = () => (batch.add("P.dtsx", file), batch.finish());
    return timed(work, (imported) => assert.equal(JSON.parse(imported).executables, graph.nodes.length));
  };
}

function runningShape({ document, starts, variables }: Workload): Trial {
  const text = JSON.stringify(document);
  return () =>
    timed(
      () => run(text),
      (report) => {
        assert.equal(report.result, "success");
        assert.equal(report.started.length + report.handlers.length, starts);
        for (const [path, value] of Object.entries(variables)) assert.equal(report.variables[path], value);
      },
    );
}

const TASKS = 1000;
const PASSES = 100;

/** One actor and one event a transition, with no guards, actions or subscribers. */
function sending(events: number): Trial {
  const { nodes } = chain(TASKS);
  const states = Object.fromEntries(nodes.map((name, index) => [name, { on: { NEXT: `n${(index + 1) % TASKS}` } }]));
  const actor = createActor(createMachine({ initial: "n0", states })).start();
  const transitions = () => {
    for (let sent = 0; sent < events; sent++) actor.send({ type: "NEXT" });
    return actor.getSnapshot().value;
  };
  let goes = 0;
  return () => timed(transitions, (state) => assert.equal(state, `n${(++goes * events) % TASKS}`));
}

/** XState sends one more event than there are starts, so that it ends each go in another state. */
async function againstXState(work: string, trial: Trial, starts: number): Promise<Figure> {
  const [ours, theirs] = await inTurns(trial, sending(starts + 1), 7, 3);
  const rate = (ms: number) => `${(1000 * Math.round(starts / ms)).toLocaleString("en")} a second`;
  return { work, ours: rate(ours), against: `XState, ${rate(theirs)}`, ratio: theirs / ours };
}

export async function tasksPerSecond(): Promise<Figure[]> {
  const plain = await againstXState("Run 100,000 tasks", running(TASKS, PASSES), TASKS * PASSES);
  const figures: Figure[] = [{ ...plain, target: { atLeast: 5 } }];
  for (const [name, shape] of Object.entries(REAL_SHAPES)) {
    // oxlint-disable-next-line no-await-in-loop -- Measurements must not overlap.
    figures.push(await againstXState(`Run 10,000 ${name}`, runningShape(shape), shape.starts));
  }
  return figures;
}
