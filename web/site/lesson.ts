// A lesson's page: its workbench, its goal, and the buttons that solve it and start it again.
// The prose is in the HTML already, so it can be read before any of this has loaded.
import type { Report } from "../engine/report.ts";
import "../ui/workbench.ts";
import type { Workbench } from "../ui/workbench.ts";
import { find } from "./dom.ts";
import { type Goal, shortfall } from "./goals.ts";
import { showHistory } from "./history.ts";
import { tell } from "./notice.ts";
import { giveKeysTo } from "./shortcuts.ts";
import { onOthersWrite, Slot } from "./store.ts";
import { type LessonProgress, parseProgress, readable, toText } from "./stored.ts";

interface Lesson {
  name: string;
  start: string;
  solved: string;
  goal: Goal;
}

const { name, start, solved, goal }: Lesson = JSON.parse(find("#lesson").textContent);
const workbench = find<Workbench>("graphloop-workbench");
const verdict = find("#verdict");
const slotOf = (lesson: string | undefined): Slot => new Slot(`lesson.${lesson}`);
const progressIn = ({ text }: Slot): LessonProgress | undefined => readable(parseProgress, text);
const slot = slotOf(name);

/** What the reader had written when they pressed Solve, and when they pressed Start again. */
let unsolved: string | undefined;
let abandoned: string | undefined;
/** The text that the store has refused. */
let unstored: string | undefined;

/** Changes only what it is given, so a page that is out of date takes nothing back. */
function remember(change: Partial<LessonProgress>): void {
  const progress = { source: start, done: false, ...progressIn(slot), ...change };
  try {
    slot.write(toText(progress));
    if (change.source !== undefined) unstored = undefined;
    if (unstored === undefined) tell("storage", "");
  } catch {
    unstored = change.source ?? unstored;
    tell(
      "storage",
      "This browser will not store your progress: its storage is full or turned off.",
    );
  }
  showState();
}

function showState(): void {
  find("#solve").textContent = unsolved === undefined ? "Solve" : "Undo solve";
  find("#reset").textContent = abandoned === undefined ? "Start again" : "Undo start again";
  for (const link of document.querySelectorAll<HTMLElement>("[data-lesson]"))
    link.classList.toggle("done", progressIn(slotOf(link.dataset.lesson))?.done === true);
}

/** A solution that is only being looked at does not replace the reader's own attempt. */
function show(source: string, isTheirs = true): void {
  workbench.revise(source);
  workbench.run();
  slot.endVersion();
  if (isTheirs) remember({ source });
  showState();
}

workbench.addEventListener("edit", () => {
  abandoned = undefined;
  remember({ source: workbench.source });
});
workbench.addEventListener("run", (event) => {
  const missing = shortfall(goal, (event as CustomEvent<Report>).detail);
  verdict.textContent = missing ? `Not yet: ${missing}.` : "Goal met.";
  verdict.className = missing ? "" : "met";
  if (missing || progressIn(slot)?.done) return;
  follow();
  remember({ done: true });
});
find("#solve").addEventListener("click", () => {
  const back = unsolved;
  unsolved = back === undefined ? workbench.source : undefined;
  show(back ?? solved, back !== undefined);
});
find("#reset").addEventListener("click", () => {
  const back = abandoned;
  const attempt = workbench.source === solved ? (unsolved ?? solved) : workbench.source;
  abandoned = back === undefined && attempt !== start ? attempt : undefined;
  unsolved = undefined;
  show(back ?? start);
});
find("#history").addEventListener("click", () =>
  showHistory(slot, { restore: (text) => show(parseProgress(text).source) }),
);
addEventListener("beforeunload", (event) => unstored !== undefined && event.preventDefault());

/** Shows what another tab has written, unless there is work here that could not be stored. */
function follow(): void {
  const source = progressIn(slot)?.source;
  if (slot.hasNews && source !== undefined && unstored === undefined) {
    slot.read();
    if (source !== workbench.source && source !== unsolved) {
      unsolved = undefined;
      abandoned = undefined;
      workbench.revise(source);
    }
  }
  showState();
}

onOthersWrite(follow);
giveKeysTo(workbench);
showState();
workbench.home = new URL("../", location.href).href;
workbench.backend = goal.backend ?? "auto";
workbench.open(readable(parseProgress, slot.read())?.source ?? start);
