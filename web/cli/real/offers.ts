// Chooses the fixes to try on TensorFlow, from a real job's record and from what the engine makes of
// the same script. The engine sees every value, and tries other inputs, so its word comes first.
import type { Finding, Report } from "../../engine/index.ts";
import type { Diagnosis } from "../workspace.ts";

export interface Offer {
  finding: Finding;
  /** Why no run of this job can verify its fixes, or "". */
  obstacle: string;
  /** Whether the real job has the fault. */
  wasSeen: boolean;
}

function isSameFault(a: Finding, b: Finding): boolean {
  const linesOf = (finding: Finding) => [finding.locations[0], ...finding.otherLines];
  return (
    a.rule === b.rule &&
    linesOf(a).some((at) =>
      linesOf(b).some((other) => at?.file === other?.file && at?.line === other?.line),
    )
  );
}

/** `files` is how many of the job's own the record has. */
export function offersOf(
  { report, obstacles }: Diagnosis,
  engine: Report | undefined,
  files: number,
): Offer[] {
  const unmatched = new Set(engine?.findings);
  const offers = report.findings.map((finding) => {
    const twin = [...unmatched].find((other) => isSameFault(finding, other));
    if (twin) unmatched.delete(twin);
    if (twin && !twin.estimated && engine?.ending === "finished") {
      Object.assign(finding, { fixes: twin.fixes, advice: twin.advice });
    } else if (twin) {
      // A sketch's facts are only of the files that its stacks go through.
      const tried = twin.fixes.filter(({ status }) => status !== "unverified");
      const others = twin.estimated && files > 1 ? [] : twin.fixes;
      const all = [...tried, ...finding.fixes, ...others];
      finding.fixes = all.filter(
        (fix, index) => all.findIndex(({ id }) => id === fix.id) === index,
      );
      if (finding.fixes.length > 0)
        finding.advice = twin.fixes.length > 0 ? twin.advice : finding.advice;
    }
    return { finding, obstacle: obstacles.get(finding) ?? "", wasSeen: true };
  });
  const unseen = [...unmatched].filter(({ severity }) => severity !== "info");
  return [...offers, ...unseen.map((finding) => ({ finding, obstacle: "", wasSeen: false }))];
}
