// How much of a project's TensorFlow code a verdict rests on: what was run, sketched and not reached.
import { html, nothing, type TemplateResult } from "lit";
import type { Coverage, Gap } from "../../engine/report.ts";
import { formatCount, plural } from "../../engine/units.ts";
import { startOf } from "../project.ts";
import { type Places, placeLink } from "./places.ts";

const MOST_LISTED = 5;

const WHERE: Record<Gap["reason"], string> = {
  stopped: "past where it stopped",
  uncalled: "which nothing calls",
  handler: "in an except clause",
  branch: "in a branch not taken",
};

/** "7 run, 2 sketched, 1 not reached", without the parts that are none. */
function shares(files: Coverage["files"]): string {
  const gaps = files.flatMap((file) => file.gaps);
  const counts = {
    run: files.flatMap((file) => file.run).length,
    sketched: gaps.filter(({ sketched }) => sketched).length,
    "not reached": gaps.filter(({ sketched }) => !sketched).length,
  };
  const parts = Object.entries(counts).filter(([, count]) => count > 0);
  return parts.map(([what, count]) => `${formatCount(count)} ${what}`).join(", ");
}

/** For a module, the engine lists only the lines of the code that the program reached. */
function extent({ files: [main, ...modules] }: Coverage, { sources }: Places): string {
  const lines = main ? main.run.length + main.gaps.length : 0;
  const where = sources.files.size > 1 ? ` in ${sources.entry}` : "";
  const own =
    main && lines > 0 && `${plural(lines, "line")} of TensorFlow${where}: ${shares([main])}`;
  const imported =
    modules.length > 0 &&
    `${own ? "In" : "Lines of TensorFlow in"} its modules: ${shares(modules)}. What it never calls there was not examined.`;
  return [own && `Of ${own}.`, imported].filter(Boolean).join(" ");
}

export function coverageText(coverage: Coverage, places: Places): TemplateResult {
  const missed = coverage.files.flatMap(({ file, gaps }) =>
    gaps.filter(({ sketched }) => !sketched).map((gap) => ({ file, ...gap })),
  );
  const listed = missed.slice(0, MOST_LISTED).map(({ file, line, reason }, i) => {
    const link = placeLink(startOf(places.sources, file, line), places);
    return html`${i ? "; " : ""}${link}, ${WHERE[reason]}`;
  });
  const more = missed.length > MOST_LISTED ? `; and ${missed.length - MOST_LISTED} more` : "";
  return html`${extent(coverage, places)}
    ${missed.length > 0 ? html`Not examined: ${listed}${more}.` : nothing}`;
}
