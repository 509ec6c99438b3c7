// What the browser keeps for a user: the draft, and lesson progress. Each names its format's version.
// Every version that was ever released must go on opening; tests/node/stored.test.js has samples.
import { type Program, requireKnown, toProgram, VERSION } from "../ui/link.ts";

const DRAFT_KEY = "graphloop.draft";

function loadVersioned(
  storage: Storage,
  key: string,
): Partial<Program & LessonProgress> | undefined {
  const text = storage.getItem(key);
  if (text === null) return undefined;
  const stored = JSON.parse(text);
  requireKnown(stored?.version);
  return stored;
}

/** Throws if the browser refuses, as it does when its storage is full or turned off. */
export function saveDraft(storage: Storage, program: Program): void {
  storage.setItem(DRAFT_KEY, JSON.stringify({ version: VERSION, ...program }));
}

/** Throws if there is a draft that cannot be read. */
export function loadDraft(storage: Storage): Program | undefined {
  const stored = loadVersioned(storage, DRAFT_KEY);
  return stored && toProgram(stored);
}

export interface LessonProgress {
  source: string;
  /** Whether its goal has ever been met. */
  done: boolean;
}

const lessonKey = (name: string): string => `graphloop.lesson.${name}`;

export function saveProgress(storage: Storage, name: string, progress: LessonProgress): void {
  storage.setItem(lessonKey(name), JSON.stringify({ version: VERSION, ...progress }));
}

/** Throws if there is progress that cannot be read. */
export function loadProgress(storage: Storage, name: string): LessonProgress | undefined {
  const stored = loadVersioned(storage, lessonKey(name));
  return stored && { source: toProgram(stored).source, done: stored.done === true };
}
