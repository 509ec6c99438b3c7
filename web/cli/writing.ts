// Replacing the user's files: all of them or none, each whole, and none that has changed since it
// was read.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { CliError } from "./arguments.ts";
import { attempt, reasonOf } from "./disk.ts";

export interface Change {
  /** The path that the user gave. */
  file: string;
  /** The path with links resolved, so that writing keeps a link. */
  real: string;
  /** What the file must still hold. Without this, it may hold anything or be new. */
  before?: Uint8Array;
  after: Uint8Array;
}

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Writes a new file that can take the place of `real`, having its owner and its mode. */
function writeDraft(draft: string, real: string, bytes: Uint8Array): void {
  const old = fs.statSync(real, { throwIfNoEntry: false });
  // Root can write any file, so the mode is checked too.
  if (old && (old.mode & 0o222) === 0) throw new Error("it is read-only");
  if (old) fs.accessSync(real, fs.constants.W_OK);
  fs.writeFileSync(draft, bytes, { flag: "wx", flush: true, mode: old && 0o600 });
  if (!old) return;
  // Only root may change a file's owner, but a group's member may change its group.
  attempt(() => fs.chownSync(draft, -1, old.gid));
  attempt(() => fs.chownSync(draft, old.uid, -1));
  fs.chmodSync(draft, old.mode);
}

/** A rename would break hard links, so a file that has any is overwritten in place. */
function install(draft: string, real: string): void {
  const names = fs.statSync(real, { throwIfNoEntry: false })?.nlink ?? 1;
  if (names > 1) fs.writeFileSync(real, fs.readFileSync(draft), { flush: true });
  else fs.renameSync(draft, real);
}

function isAsRead({ real, before }: Change): boolean {
  return !before || fs.readFileSync(real).equals(before);
}

function replaceAll(changes: Change[]): void {
  const steps = changes.map((change, i) => {
    return { ...change, draft: join(dirname(change.real), `.graphloop-${process.pid}-${i}.tmp`) };
  });
  const begun: typeof steps = [];
  const forEach = (act: (step: (typeof steps)[number]) => void) => {
    for (const step of steps) {
      try {
        act(step);
      } catch (failure) {
        throw new CliError("OutputError", `cannot write ${step.file}: ${reasonOf(failure)}`);
      }
    }
  };
  try {
    // Whatever is slow or likely to fail comes before the first file is touched.
    forEach(({ draft, real, after }) => writeDraft(draft, real, after));
    forEach((step) => {
      if (!isAsRead(step)) throw new Error("it changed meanwhile, so nothing was written");
    });
    forEach((step) => {
      begun.push(step);
      install(step.draft, step.real);
    });
  } catch (failure) {
    for (const step of begun) {
      if (step.before && !isAsRead(step)) fs.writeFileSync(step.real, step.before, { flush: true });
    }
    throw failure;
  } finally {
    for (const { draft } of steps) attempt(() => fs.rmSync(draft));
  }
}

/** Throws a CliError if nothing was written. A signal that comes meanwhile takes effect after. */
export async function writeAll(changes: Change[]): Promise<void> {
  const resend = (signal: NodeJS.Signals) => process.kill(process.pid, signal);
  for (const signal of ENDING_SIGNALS) process.once(signal, resend);
  try {
    replaceAll(changes);
  } finally {
    // Signal handlers run between two rounds of immediates.
    await setImmediate();
    await setImmediate();
    for (const signal of ENDING_SIGNALS) process.off(signal, resend);
  }
}
