// The document's editor, which also holds the page's one undo history. Offsets count UTF-16 units.
import { autocompletion } from "@codemirror/autocomplete";
import { invertedEffects, isolateHistory, redo, redoDepth, undo, undoDepth } from "@codemirror/commands";
import { diagnosticCount, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, StateEffect } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { basics } from "./basics.ts";
import { type Completions, completionSource } from "./completion.ts";
import { type ExpressionHost, expressionsInJson } from "./expression-help.ts";
import { type Span, highlight, setHighlight } from "./highlight.ts";
import { jsonc } from "./jsonc.ts";

/** The page, as the editor sees it. */
export interface Host {
  /** Typing has replaced this range of the text. */
  typed(from: number, to: number, insert: string): void;
  /** Undo or redo passed a gesture that had changed the chosen scenario. */
  chose(scenario: string | undefined): void;
  moved(offset: number): void;
  history(canUndo: boolean, canRedo: boolean): void;
  complete(offset: number): Promise<Completions | undefined>;
  expressions: ExpressionHost;
}

interface Edit extends Span {
  insert: string;
}

interface Problem {
  span: Span;
  error: boolean;
  message: string;
  hint?: string;
}

type Choice = string | undefined;

const PAST_ANY_TEXT = 2 ** 31;

const fromPage = Annotation.define<true>();
const choose = StateEffect.define<{ before: Choice; after: Choice }>();
const undoChoices = invertedEffects.of(({ effects }) =>
  effects.filter((each) => each.is(choose)).map(({ value }) => choose.of({ before: value.after, after: value.before })),
);

/** Findings open below the editor while one types. If that covers the cursor, the text scrolls to it. */
function keepCursorInView(view: EditorView): void {
  const { scrollDOM } = view;
  let height = 0;
  new ResizeObserver(() => {
    const before = height;
    height = scrollDOM.clientHeight;
    const cursor = height < before && view.hasFocus ? view.coordsAtPos(view.state.selection.main.head) : null;
    const { top } = scrollDOM.getBoundingClientRect();
    if (cursor && cursor.top < top + before && cursor.bottom > top + height) view.dispatch({ scrollIntoView: true });
  }).observe(scrollDOM);
}

export class Editor {
  readonly #view: EditorView;
  readonly #host: Host;
  /** An edit had a carriage return. The editor drops those, so its offsets are no longer the page's. */
  #differs = false;

  constructor(parent: HTMLElement, host: Host) {
    this.#host = host;
    this.#view = new EditorView({ parent });
    keepCursorInView(this.#view);
  }

  /** Shows another document, with a history of its own. */
  open(doc: string): void {
    const extensions = [
      basics("Package JSON"),
      jsonc,
      expressionsInJson(this.#host.expressions),
      highlight,
      undoChoices,
      autocompletion({ override: [completionSource((_, at) => this.#host.complete(at))], icons: false }),
      // An undo from elsewhere must not scroll the page to the editor.
      EditorView.scrollHandler.of((view) => !view.dom.matches(":focus-within")),
      EditorView.updateListener.of((update) => this.#report(update)),
    ];
    this.#view.setState(EditorState.create({ doc, extensions }));
    this.#differs = false;
    this.#host.history(false, false);
  }

  /** Makes a gesture's edits as one step of the history, with the scenario chosen before and after it. */
  edit(changes: Edit[], before: Choice, after: Choice): void {
    this.#differs ||= changes.some(({ insert }) => insert.includes("\r"));
    this.#view.dispatch({
      changes,
      effects: before === after ? [] : choose.of({ before, after }),
      annotations: [fromPage.of(true), isolateHistory.of("full")],
    });
  }

  setProblems(problems: Problem[]): void {
    if (problems.length === 0 && diagnosticCount(this.#view.state) === 0) return;
    const diagnostics = problems.map(({ error, message, hint, span }) => ({
      ...this.#clamp(span),
      severity: error ? ("error" as const) : ("warning" as const),
      message: hint ? `${message}\n${hint}` : message,
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  /** Marks a span, and brings it into view unless the person is working in the editor. */
  highlight(wanted: Span | undefined, reveal: boolean): void {
    const span = wanted ? this.#clamp(wanted) : null;
    this.#view.dispatch({ effects: setHighlight.of(span) });
    if (span && reveal && !this.#view.hasFocus) this.#scrollTo(span.from);
  }

  /** Puts the cursor at an offset. A hidden editor cannot take the focus, so this waits some frames for its tab. */
  goTo(offset: number, frames = 60): void {
    if (!this.#view.dom.offsetParent && frames > 0) {
      return void requestAnimationFrame(() => this.goTo(offset, frames - 1));
    }
    const anchor = Math.min(offset, this.#view.state.doc.length);
    this.#view.focus();
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  }

  undo(): void {
    undo(this.#view);
  }

  redo(): void {
    redo(this.#view);
  }

  /** Unlike `scrollIntoView`, this never scrolls the page around the editor. */
  #scrollTo(offset: number): void {
    const scroller = this.#view.scrollDOM;
    const { top, bottom } = this.#view.lineBlockAt(offset);
    if (top < scroller.scrollTop || bottom > scroller.scrollTop + scroller.clientHeight) {
      scroller.scrollTop = top - scroller.clientHeight / 3;
    }
  }

  #clamp({ from, to }: Span): Span {
    const { length } = this.#view.state.doc;
    return { from: Math.min(from, length), to: Math.min(to, length) };
  }

  /** Hands over whole lines, so that a character of two units is never cut in half. */
  #reportTyping({ startState: { doc: before }, state, changes }: ViewUpdate): void {
    if (this.#differs) {
      this.#differs = false;
      return this.#host.typed(0, PAST_ANY_TEXT, state.doc.toString());
    }
    let from = before.length;
    let to = 0;
    changes.iterChangedRanges((start, end) => {
      from = Math.min(from, before.lineAt(start).from);
      to = before.lineAt(end).to;
    });
    this.#host.typed(from, to, state.sliceDoc(from, to + state.doc.length - before.length));
  }

  #report(update: ViewUpdate): void {
    const { state, docChanged, transactions } = update;
    const own = transactions.filter((each) => !each.annotation(fromPage));
    if (own.some((each) => each.docChanged)) this.#reportTyping(update);
    for (const effect of own.flatMap((each) => each.effects))
      if (effect.is(choose)) this.#host.chose(effect.value.after);
    if (own.some((each) => each.isUserEvent("select"))) this.#host.moved(state.selection.main.head);
    if (docChanged) this.#host.history(undoDepth(state) > 0, redoDepth(state) > 0);
  }
}
