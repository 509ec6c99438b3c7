// `run` and `export`. A program's output goes to standard output, and all that is said about it to
// standard error.
import { type ExportOptions, exportGraph, type Report, run } from "../engine/index.ts";
import { allGraphs, wasCutShort } from "../engine/summary.ts";
import { formatBytes, plural } from "../engine/units.ts";
import { CliError, type Invocation, wholeNumber } from "./arguments.ts";
import { type ExitStatus, printJson, submit } from "./batch.ts";
import { realPath } from "./disk.ts";
import { Projects } from "./project.ts";
import { targetOf } from "./targets.ts";
import { err, harmless, harmlessLines, out, paintErr } from "./terminal.ts";
import { endingText, findingText, graphsText, notesText } from "./text.ts";
import { writeAll } from "./writing.ts";

function runStatus(report: Report): ExitStatus {
  if (wasCutShort(report)) return 2;
  return report.error || report.exitCode !== 0 ? 1 : 0;
}

export async function runCommand(invocation: Invocation): Promise<ExitStatus> {
  const { flags, options } = invocation;
  const input = new Projects().open(await targetOf(invocation));
  const show = (text: string) => out(process.stdout.isTTY ? harmlessLines(text) : text);
  const report = await submit(run, input, options, flags.json ? undefined : show);
  if (flags.json) {
    printJson(report);
  } else {
    err(harmlessLines(report.stderr) + endingText(report));
    const sections = [
      notesText(report, paintErr),
      graphsText(report, input.source, paintErr),
      ...report.findings.map((finding) => findingText(finding, paintErr)),
    ];
    for (const section of sections.filter(Boolean)) err(`\n${section}`);
  }
  return runStatus(report);
}

export async function exportCommand(invocation: Invocation): Promise<ExitStatus> {
  const { flags, options } = invocation;
  const { output } = flags;
  const format = output?.match(/\.(pb|pbtxt|svg)$/)?.[1] as ExportOptions["format"];
  if (!output || !format)
    throw new CliError("UsageError", "export needs -o OUT.pb, OUT.pbtxt or OUT.svg");
  const chosen = { format, graph: wholeNumber(flags, "graph") };
  const { graphDef, svg, ...report } = await submit(
    (source, given) => exportGraph(source, { ...given, ...chosen }),
    new Projects().open(await targetOf(invocation)),
    options,
  );
  const bytes = svg === undefined ? graphDef : Buffer.from(svg);
  if (bytes) await writeAll([{ file: output, real: realPath(output), after: bytes }]);
  if (flags.json) {
    printJson(report);
  } else {
    err(endingText(report));
    const graph = allGraphs(report).at(chosen.graph ?? report.graphs.length - 1);
    const nodes = plural((graph?.nodes ?? 0) + (graph?.inner ?? 0), "node");
    if (bytes) err(`Wrote ${harmless(output)}: ${nodes}, ${formatBytes(bytes.length)}.\n`);
  }
  return bytes || report.ending === "failed" ? runStatus(report) : 2;
}
