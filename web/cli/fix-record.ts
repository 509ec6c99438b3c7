// `fix RUN.graphloop`, with nothing run on TensorFlow. Its fixes are unverified, unless the script
// happens to run on the engine.
import type { Finding, FixReport } from "../engine/index.ts";
import { warningsOf } from "../engine/summary.ts";
import type { Invocation } from "./arguments.ts";
import { type Fixed, fixOnTheEngine } from "./fixed.ts";
import type { Projects } from "./project.ts";
import { reading, readRecordAt } from "./record-files.ts";
import type { Target } from "./targets.ts";
import { entryOf, fileOf, Workspace } from "./workspace.ts";

/** Whether the engine ran the whole script and met each fault, so that its report loses none. */
function standsFor(report: FixReport, recorded: Finding[]): boolean {
  const isMet = ({ rule, locations }: Finding) =>
    report.findings.some((left) => left.rule === rule) ||
    report.applied.some(
      (fix) => fix.rule === rule && locations.some(({ line }) => line === fix.line),
    );
  const hasRun = report.basis === "run" && report.ending === "finished";
  return hasRun && report.applied.length > 0 && recorded.every(isMet);
}

export async function fixFromRecord(
  invocation: Invocation,
  { path }: Target,
  projects: Projects,
): Promise<Fixed> {
  const { unsafe } = invocation.flags;
  const recording = await readRecordAt(path);
  const workspace = await Workspace.of(recording, invocation, path, projects);
  const { report, stale } = await reading(path, () => workspace.diagnose(recording));
  const warnings = warningsOf(report);
  const verifying = `graphloop fix ${path} --python PATH [-- ARG...]`;
  // What justifies a fix may be in any file that ran.
  if (stale.length > 0) {
    for (const finding of report.findings) finding.fixes = [];
    const what = `${stale.join(" and ")} ${stale.length > 1 ? "have" : "has"} changed since the job was recorded`;
    const hint = `${what}, so nothing is edited. Record it again, or use ${verifying}`;
    return workspace.conclude({ ...report, inconclusive: what }, [hint]);
  }

  const { script } = entryOf(recording);
  const input = script && warnings.length > 0 && workspace.open(workspace.nameOf(script));
  if (input) {
    const fixed = await fixOnTheEngine(input, { ...workspace.target.options, example: "", unsafe });
    if (fixed.report.ending === "stopped" || standsFor(fixed.report, warnings)) return fixed;
  }

  // A finalized graph ended the job at the first op of many, and a fix of that one would not do.
  const refused = warnings.filter(
    ({ severity }) => severity === "error" && report.ending === "failed",
  );
  for (const finding of refused) {
    finding.fixes = [];
    finding.advice += ` The record ends here, so only ${verifying} can fix it.`;
  }
  // The record says nothing of a file once that is edited.
  const edited = new Set<string>();
  const fixOf = (finding: Finding) => finding.fixes.find(({ status }) => status === "unverified");
  for (const finding of unsafe ? warnings : []) {
    const fix = fixOf(finding);
    if (!fix) continue;
    const files = [fileOf(fix), ...finding.locations.map(({ file }) => file)];
    if (files.some((file) => edited.has(file))) continue;
    await workspace.apply(finding, fix);
    for (const file of files) edited.add(file);
    report.findings = report.findings.filter((other) => other !== finding);
  }
  const hint = unsafe
    ? `A record gives one fix for each file. For the rest, record the job again, or use ${verifying}`
    : `To verify a fix by running the job in a copy of the project, use ${verifying}. To take it unverified, add --unsafe.`;
  return workspace.conclude(report, warningsOf(report).some(fixOf) ? [hint] : []);
}
