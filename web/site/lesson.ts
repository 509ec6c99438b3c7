// A lesson's page: its workbench, its goal, and the buttons that solve it and start it again.
// The prose is in the HTML already, so it can be read before any of this has loaded.
import type { Report } from "../engine/report.ts";
import "../ui/workbench.ts";
import type { Workbench } from "../ui/workbench.ts";
import { find } from "./dom.ts";
import { type Goal, shortfall } from "./goals.ts";
import { type LessonProgress, loadProgress, saveProgress } from "./stored.ts";

interface Lesson {
  name: string;
  start: string;
  solved: string;
  goal: Goal;
}

const { name, start, solved, goal }: Lesson = JSON.parse(find("#lesson").textContent);
const workbench = find<Workbench>("graphloop-workbench");
const verdict = find("#verdict");
const solve = find<HTMLButtonElement>("#solve");

/** Without storage a lesson still works; it is only not remembered. */
function progressOf(lesson: string): LessonProgress | undefined {
  try {
    return loadProgress(localStorage, lesson);
  } catch {
    return undefined;
  }
}

const progress: LessonProgress = progressOf(name) ?? { source: start, done: false };
/** What the reader had written when they pressed Solve. */
let unsolved: string | undefined;

function remember(): void {
  // A solution that is only being looked at does not replace the reader's own attempt.
  progress.source = unsolved ?? workbench.source;
  try {
    saveProgress(localStorage, name, progress);
  } catch {
    verdict.textContent += " This browser will not store your progress.";
  }
  tickDone();
}

function tickDone(): void {
  for (const link of document.querySelectorAll<HTMLElement>("[data-lesson]")) {
    link.classList.toggle("done", progressOf(link.dataset.lesson ?? "")?.done === true);
  }
}

function show(source: string): void {
  workbench.replace(source);
  workbench.run();
}

workbench.addEventListener("edit", () => {
  if (workbench.source !== solved) unsolved = undefined;
  solve.textContent = unsolved === undefined ? "Solve" : "Undo solve";
  remember();
});
workbench.addEventListener("run", (event) => {
  const missing = shortfall(goal, (event as CustomEvent<Report>).detail);
  verdict.textContent = missing ? `Not yet: ${missing}.` : "Goal met.";
  verdict.className = missing ? "" : "met";
  progress.done ||= !missing;
  remember();
});
solve.addEventListener("click", () => {
  const next = unsolved ?? solved;
  unsolved = unsolved === undefined ? workbench.source : undefined;
  show(next);
});
find("#reset").addEventListener("click", () => show(start));

tickDone();
workbench.backend = goal.backend ?? "auto";
workbench.open(progress.source);
