// What a report puts in the editor: each line's nodes and bytes in the gutter, the guilty lines,
// and errors in place. Marks follow the text as it is edited, until the next report replaces them.
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import {
  type Extension,
  RangeSet,
  StateEffect,
  StateField,
  type Text,
  type TransactionSpec,
} from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutter } from "@codemirror/view";
import type { LineCost, Location, Report } from "../../engine/report.ts";
import { warningsOf } from "../../engine/summary.ts";
import { formatBytes, formatCompact, plural } from "../../engine/units.ts";
import { isTheirError } from "../blame.ts";

/** From 0 at `cold` to 1 at `hot`. It rises slowly at first, so that ordinary lines stay grey. */
function heat(amount: number, cold: number, hot: number): number {
  return Math.min(1, Math.max(0, Math.log(amount / cold) / Math.log(hot / cold))) ** 2;
}

function span(className: string, text: string): HTMLElement {
  return Object.assign(document.createElement("span"), { className, textContent: text });
}

class CostMarker extends GutterMarker {
  constructor(readonly cost: LineCost) {
    super();
  }

  override toDOM(): Node {
    const { nodes, bytes } = this.cost;
    const badge = span("cost", "");
    badge.append(span("nodes", formatCompact(nodes)), span("bytes", formatBytes(bytes)));
    badge.title = `${plural(nodes, "node")}, ${formatBytes(bytes)} of GraphDef`;
    const weight = Math.max(heat(nodes, 1, 20_000), heat(bytes, 100, 2 ** 27));
    badge.style.setProperty("--heat", String(weight));
    return badge;
  }
}

interface Marks {
  costs: RangeSet<GutterMarker>;
  lines: DecorationSet;
}

const setMarks = StateEffect.define<Marks>();

const marksField = StateField.define<Marks>({
  create: () => ({ costs: RangeSet.empty, lines: Decoration.none }),
  update: ({ costs, lines }, { effects, changes }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? {
      costs: costs.map(changes),
      lines: lines.map(changes),
    },
  provide: (field) => EditorView.decorations.from(field, ({ lines }) => lines),
});

/** Lights the lines that made the box under the pointer. */
export const lightLines = StateEffect.define<number[]>();

const litField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(lit, { effects, changes, newDoc }) {
    const lines = effects
      .find((effect) => effect.is(lightLines))
      ?.value.filter((line) => line <= newDoc.lines);
    const marks = lines?.map((line) =>
      Decoration.line({ class: "lit" }).range(newDoc.line(line).from),
    );
    return marks ? Decoration.set(marks, true) : lit.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export const reportMarks: Extension = [
  marksField,
  litField,
  gutter({ class: "costs", markers: (view) => view.state.field(marksField).costs }),
];

function diagnosticsOf(report: Report, isOwn: (at: Location) => boolean): Diagnostic[] {
  const diagnostics: Diagnostic[] = report.findings.flatMap(({ locations: [at], ...finding }) => {
    const { severity, message, rule } = finding;
    return at && isOwn(at) ? { from: at.from, to: at.to, severity, message, source: rule } : [];
  });
  const at = report.error?.frames.findLast(isOwn);
  if (report.error && at) {
    const message = `${report.error.type}: ${report.error.message}`;
    diagnostics.push({
      from: at.from,
      to: at.to,
      severity: isTheirError(report) ? "error" : "info",
      message,
    });
  }
  return diagnostics;
}

/** The transactions that show `report`, which must be of the present text, in the file `path`. */
export function marksFor(
  view: EditorView,
  report: Report,
  path: string | undefined,
): TransactionSpec[] {
  const doc: Text = view.state.doc;
  const isOwn = ({ file, to }: Location) => file === path && to <= doc.length;
  const lineMark = (at: Location | undefined, name: string) =>
    at && isOwn(at) ? Decoration.line({ class: name }).range(doc.lineAt(at.from).from) : [];
  const own =
    path === report.file
      ? report.lineCosts
      : report.moduleCosts.filter(({ file }) => file === path);
  const costs = own
    .filter(({ line }) => line <= doc.lines)
    .map((cost) => new CostMarker(cost).range(doc.line(cost.line).from));
  const lines = [
    warningsOf(report).flatMap(({ locations }) => lineMark(locations[0], "guilty")),
    lineMark(report.topic?.location, "guilty"),
    lineMark(isTheirError(report) ? report.error?.frames.findLast(isOwn) : undefined, "failed"),
  ].flat();
  return [
    {
      effects: setMarks.of({ costs: RangeSet.of(costs, true), lines: Decoration.set(lines, true) }),
    },
    setDiagnostics(view.state, diagnosticsOf(report, isOwn)),
  ];
}
