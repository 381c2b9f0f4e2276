// Offers what the worker says could be typed at the cursor.
import { type Completion, type CompletionSource, pickedCompletion, startCompletion } from "@codemirror/autocomplete";
import type { Text } from "@codemirror/state";
import type { Span } from "./highlight.ts";

interface Choice {
  label: string;
  before: string;
  after: string;
  detail: string;
  help: string;
}

export interface Completions {
  span: Span;
  choices: Choice[];
  is_cut: boolean;
}

function option({ label, before, after, detail, help }: Choice, section?: string): Completion {
  return {
    label,
    section,
    detail: detail || undefined,
    info: help || undefined,
    apply(view, completion, from, to) {
      view.dispatch({
        changes: { from, to, insert: before + after },
        selection: { anchor: from + before.length },
        annotations: pickedCompletion.of(completion),
        userEvent: "input.complete",
        scrollIntoView: true,
      });
      // A key leaves the cursor where its value goes.
      if (after) startCompletion(view);
    },
  };
}

export function completionSource(
  complete: (doc: Text, offset: number) => Promise<Completions | undefined>,
): CompletionSource {
  return async (context) => {
    if (!context.explicit && !context.matchBefore(/["\w@:$[]/)) return null;
    context.addEventListener("abort", () => {}, { onDocChange: true });
    const found = await complete(context.state.doc, context.pos);
    if (!found) return null;
    const heading = found.is_cut ? `The first ${found.choices.length}. Type more to find the others.` : undefined;
    // The worker has already filtered and ranked the choices.
    return { ...found.span, options: found.choices.map((choice) => option(choice, heading)), filter: false };
  };
}
