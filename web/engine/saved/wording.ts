// The sentences and tables about a saved graph that the command line and the page share.
import { totalNodes } from "../summary.ts";
import { formatBytes, formatCount, plural } from "../units.ts";
import type { Growth, SavedReport, Series, Share } from "./report.ts";

export interface Table {
  title: string;
  /** A row's `nodes` are left out where they would say nothing. */
  rows: { label: string; remark?: string; nodes?: number; bytes: number }[];
}

const DESIGNS: Partial<Record<Series["form"], string>> = {
  layers: "layers or variables",
  "for-each": "one for each variable or input",
  gradient: "part of a gradient",
};

/** "MetaGraphDef of 240 MB, from TensorFlow 1.14.0". */
export function fileText({ saved }: SavedReport): string {
  const { format, text, fileBytes, tensorflow } = saved;
  const writer = tensorflow ? `, from TensorFlow ${tensorflow}` : "";
  return `${format}${text ? " in text" : ""} of ${formatBytes(fileBytes)}${writer}`;
}

export function sizeText(report: SavedReport): string {
  const inner = report.graphs[0]?.inner;
  const nodes = plural(totalNodes(report), "node");
  const within = inner ? ` (${formatCount(inner)} in functions)` : "";
  return `${nodes}${within}, ${formatBytes(report.memory.graphBytes)} of GraphDef`;
}

/** What was added, and then the forecast, if there can be one. */
export function growthText({ since, nodes, bytes, steps, stepAtLimit }: Growth): string[] {
  if (nodes <= 0)
    return [`${nodes < 0 ? "It has fewer nodes than" : "No node was added since"} ${since}.`];
  const added = `${plural(nodes, "node")} and ${formatBytes(Math.max(0, bytes))} more than ${since}`;
  if (!steps) return [`${added}.`];
  const count = steps[1] - steps[0];
  const pace = `${added}: ${formatBytes(Math.max(0, bytes) / count)} a step, over ${plural(count, "step")}.`;
  if (stepAtLimit === undefined) return [pace];
  return [pace, `Forecast: the GraphDef reaches 2 GB at step ${formatCount(stepAtLimit)}.`];
}

/** Those that have rows. */
export function tablesOf({ saved }: SavedReport): Table[] {
  const rowsOf = (shares: Omit<Share, "nodes">[] = []) =>
    shares.map(({ name, ...amount }) => ({ label: name, ...amount }));
  const series = saved.series.map(({ title, rule, form, nodes, bytes }) => {
    return { label: title, remark: rule ?? DESIGNS[form], nodes, bytes };
  });
  const constants = saved.constants.map(({ name, type, bytes }) => {
    return { label: name, remark: type, bytes };
  });
  return [
    { title: "Added, by op", rows: rowsOf(saved.growth?.ops.filter(({ bytes }) => bytes > 0)) },
    { title: "Parts of the file", rows: rowsOf(saved.parts) },
    { title: "Series", rows: series },
    { title: "Ops", rows: rowsOf(saved.ops) },
    { title: "Name scopes", rows: rowsOf(saved.scopes) },
    { title: "Largest constants", rows: constants },
  ].filter(({ rows }) => rows.length > 0);
}
