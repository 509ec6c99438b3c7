// A lesson's page: its workbench, its goal, and the buttons that solve it and start it again.
// The prose is in the HTML already, so it can be read before any of this has loaded.
import { EngineClient } from "../engine/client.ts";
import type { Report } from "../engine/report.ts";
import "../ui/workbench.ts";
import type { Workbench } from "../ui/workbench.ts";
import { find } from "./dom.ts";
import { showHistory } from "./history.ts";
import { type Exercise, followsSolution, type Run, shortfall } from "./lessons/goals.ts";
import { tell } from "./notice.ts";
import { giveKeysTo } from "./shortcuts.ts";
import { onOthersWrite, Slot } from "./store.ts";
import { type LessonProgress, parseProgress, readable, toText } from "./stored.ts";

type Attempt = Omit<LessonProgress, "done">;

const lesson: Exercise & { name: string } = JSON.parse(find("#lesson").textContent);
const { name, start, solved, goal } = lesson;
const workbench = find<Workbench>("graphloop-workbench");
const verdict = find("#verdict");
const slotOf = (lesson: string | undefined): Slot => new Slot(`lesson.${lesson}`);
const progressIn = ({ text }: Slot): LessonProgress | undefined => readable(parseProgress, text);
const slot = slotOf(name);
const steps = [...document.querySelectorAll<HTMLElement>("[data-lesson]")];
/** Goals are checked in a worker of their own, which can be ended without disturbing the run. */
const checker = new EngineClient();

/** What the reader had written when they pressed Solve, and when they pressed Start again. */
let unsolved: Attempt | undefined;
let abandoned: Attempt | undefined;
/** The text that the store has refused. */
let unstored: string | undefined;
/** Whether the text on show began as the solution. */
let fromSolve: true | undefined;
/** Stands for the check that is under way, whose verdict is still wanted. */
let checking: object | undefined;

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
  for (const link of steps)
    link.classList.toggle("done", progressIn(slotOf(link.dataset.lesson))?.done === true);
}

function say(text: string, isMet = false): void {
  verdict.textContent = text;
  verdict.className = isMet ? "met" : "";
}

/** A verdict is about one text, and goes as soon as that changes. */
function withdrawVerdict(): void {
  if (checking) checker.close();
  checking = undefined;
  say("Not checked yet.");
}

async function judge(report: Report): Promise<void> {
  withdrawVerdict();
  const { source } = workbench;
  if (fromSolve && followsSolution(lesson, source))
    return say("This is the solution, which earns no tick. Start again, and write your own.");
  const check = {};
  const run: Run = (program, options) =>
    checking === check ? checker.ask((engine) => engine.run(program, options)) : Promise.reject();
  checking = check;
  say("Checking…");
  const fault = await shortfall(lesson, source, report, run).then(
    (missing) => missing && `Not yet: ${missing}.`,
    (failure?: Error) => `The goal could not be checked: ${failure?.message}`,
  );
  if (checking !== check) return;
  checking = undefined;
  say(fault ?? "Goal met.", !fault);
  if (fault || progressIn(slot)?.done) return;
  follow();
  remember({ done: true });
}

function revise(attempt: Attempt): void {
  fromSolve = attempt.fromSolve;
  withdrawVerdict();
  workbench.revise(attempt.source);
}

/** A solution that is only being looked at does not replace the reader's own attempt. */
function show(attempt: Attempt, isTheirs = true): void {
  revise(attempt);
  workbench.run();
  slot.endVersion();
  if (isTheirs) remember({ source: attempt.source, fromSolve });
  showState();
}

function restore(text: string): void {
  abandoned = undefined;
  show(parseProgress(text));
}

const shown = (): Attempt => ({ source: workbench.source, fromSolve });

workbench.addEventListener("edit", () => {
  abandoned = undefined;
  withdrawVerdict();
  remember(shown());
});
// A run that began before the last edit says nothing of the text on show.
workbench.addEventListener("run", () => workbench.report && judge(workbench.report));
find("#solve").addEventListener("click", () => {
  const back = unsolved;
  unsolved = back ? undefined : shown();
  show(back ?? { source: solved, fromSolve: true }, back !== undefined);
});
find("#reset").addEventListener("click", () => {
  const back = abandoned;
  const attempt = workbench.source === solved ? (unsolved ?? shown()) : shown();
  abandoned = !back && attempt.source !== start ? attempt : undefined;
  unsolved = undefined;
  show(back ?? { source: start });
});
find("#clear").addEventListener("click", () => {
  if (!confirm("Clear every lesson's tick, and start each again? History keeps your attempts."))
    return;
  try {
    for (const link of steps) slotOf(link.dataset.lesson).archive();
  } catch {
    return tell("storage", "Progress could not be cleared: storage is full or turned off.");
  }
  slot.read();
  unsolved = undefined;
  abandoned = undefined;
  unstored = undefined;
  show({ source: start }, false);
});
find("#history").addEventListener("click", () => showHistory(slot, { restore }));
addEventListener("beforeunload", (event) => unstored !== undefined && event.preventDefault());

/** Shows what another tab has written or cleared, unless work here could not be stored. */
function follow(): void {
  const attempt = slot.text === null ? { source: start } : progressIn(slot);
  if (slot.hasNews && attempt && unstored === undefined) {
    slot.read();
    if (attempt.source !== workbench.source && attempt.source !== unsolved?.source) {
      unsolved = undefined;
      abandoned = undefined;
      revise(attempt);
    }
  }
  showState();
}

const stored = readable(parseProgress, slot.read());
fromSolve = stored?.fromSolve;
onOthersWrite(follow);
giveKeysTo(workbench);
showState();
workbench.home = new URL("../", location.href).href;
workbench.backend = goal.backend ?? "auto";
workbench.open(stored?.source ?? start);
