// The formats of what the browser keeps: a draft or a project, and lesson progress. Every version
// that was ever released must go on opening; tests/node/stored.test.js has samples.
import { type Program, requireKnown, toProgram, VERSION } from "../ui/link.ts";

/** Files from the user's disk are attached, and are among the `modules` only once they are edited. */
export interface Draft extends Program {
  folder?: string;
  /** The attachment of each file that was opened, by path. */
  attached?: Record<string, string>;
  /** Those of them that have been removed since. */
  removed?: string[];
}

export interface LessonProgress {
  source: string;
  /** Whether its goal has ever been met. */
  done: boolean;
  /** Whether the text began as the solution that Solve showed. */
  fromSolve?: true;
}

export const toText = (stored: Draft | LessonProgress): string =>
  JSON.stringify({ version: VERSION, ...stored });

function parseVersioned(text: string): Partial<Draft & LessonProgress> {
  let stored: (Partial<Draft> & { version?: unknown }) | null;
  try {
    stored = JSON.parse(text);
  } catch {
    throw new Error("it is damaged");
  }
  requireKnown(stored?.version);
  return stored ?? {};
}

/** Throws an Error that says why, if the text cannot be read. */
export function parseDraft(text: string): Draft {
  const { folder, attached, removed, ...stored } = parseVersioned(text);
  const ids = Object.entries(attached ?? {}).filter(([, id]) => typeof id === "string");
  return {
    ...toProgram(stored),
    ...(typeof folder === "string" && { folder }),
    ...(ids.length > 0 && { attached: Object.fromEntries(ids) }),
    ...(Array.isArray(removed) && { removed }),
  };
}

/** Throws an Error that says why, if the text cannot be read. */
export function parseProgress(text: string): LessonProgress {
  const stored = parseVersioned(text);
  return {
    source: toProgram(stored).source,
    done: stored.done === true,
    ...(stored.fromSolve === true && { fromSolve: true }),
  };
}

/** What `parse` makes of a text, if there is one and it can be read. */
export function readable<T>(parse: (text: string) => T, text: string | null): T | undefined {
  try {
    return text === null ? undefined : parse(text);
  } catch {
    return undefined;
  }
}
