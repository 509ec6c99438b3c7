// What a job's memory and step time did as its graphs grew.
import type { Recorded, RecordedMoment } from "../engine/report.ts";
import { formatBytes, formatSeconds, plural } from "../engine/units.ts";
import type { Part } from "./parts.ts";

/** The mean over a share of the steps. The first steps, which warm up, are left out by the caller. */
function stepSecondsOver(moments: RecordedMoment[], from: number, to: number): number | undefined {
  const steps = moments.at(-1)?.steps ?? 0;
  const first = moments.findLast((moment) => moment.steps <= from * steps && moment.steps >= 2);
  const start = first ?? moments.find((moment) => moment.steps >= 2);
  const end = moments.find((moment) => moment.steps >= to * steps);
  if (!start || !end || end.steps <= start.steps) return undefined;
  return (end.seconds - start.seconds) / (end.steps - start.steps);
}

export function measuresOf(part: Part, processes: number): Recorded {
  const moments = part.moments.map(([seconds, turns, steps, nodes, graphBytes, residentBytes]) => {
    return { seconds, turns, steps, nodes, graphBytes, residentBytes };
  });
  // The last moment is that of the writing, which may come long after the last step.
  const stepping = moments.slice(0, -1);
  const first = stepSecondsOver(stepping, 0.02, 0.25);
  const last = stepSecondsOver(stepping, 0.75, 1);
  return {
    python: part.python,
    tensorflow: part.tensorflow,
    processes,
    moments,
    residentBytes: {
      first: moments[0]?.residentBytes ?? 0,
      peak: Math.max(0, ...moments.map(({ residentBytes }) => residentBytes)),
    },
    ...(first !== undefined && last !== undefined && { stepSeconds: { first, last } }),
  };
}

const stepTime = (seconds: number): string =>
  seconds < 0.00995 ? `${(seconds * 1000).toPrecision(2)} ms` : formatSeconds(seconds);

export function measuresText(recorded: Recorded): string {
  const { tensorflow, processes, moments, residentBytes, stepSeconds } = recorded;
  const { seconds = 0, nodes = 0, steps = 0 } = moments.at(-1) ?? {};
  const whose = processes > 1 ? `The largest of ${processes} processes` : "The job";
  const sentences = [
    `${whose} made ${plural(nodes, "node")} and took ${plural(steps, "step")} in ` +
      `${formatSeconds(seconds)}, on TensorFlow ${tensorflow}.`,
    residentBytes.peak > 0 &&
      `Its memory went from ${formatBytes(residentBytes.first)} to ${formatBytes(residentBytes.peak)}.`,
    stepSeconds &&
      `A step took ${stepTime(stepSeconds.first)} at first, and ${stepTime(stepSeconds.last)} at the end.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
