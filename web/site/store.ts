// The one store behind drafts, projects and lessons. A slot holds one text in `localStorage`, and
// a short history of those before it.
//
// Nothing is overwritten that the history lacks. Tabs cannot lock the storage, so each also keeps
// what it writes under a key of its own, where no race can reach it.
import { difference } from "../ui/difference.ts";

export interface Version {
  key: string;
  time: number;
  text: string;
}

const PREFIX = "graphloop.";
/**
 * This many of the newest versions are always kept. Older ones are dropped in order of how little
 * they differ from the next.
 */
const NEWEST = 10;
const MOST_VERSIONS = 30;
/** A slot's share of the five million that browsers allow. */
const MOST_CHARACTERS = 1_000_000;
/**
 * Deleting up to KEYSTROKE characters starts no new version, until such deletions add up to
 * HELD_DOWN.
 */
const KEYSTROKE = 4;
const HELD_DOWN = 40;

/** It starts with the time. `crypto.randomUUID` is missing where the site is served by plain HTTP. */
export const newId = (): string => `${Date.now()}-${Math.random().toString(36).slice(2, 10)}`;

/** With storage turned off, even reading `localStorage` throws. That counts as an empty store. */
function itemAt(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function keysUnder(prefix: string): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

export function slotsUnder(prefix: string): Slot[] {
  return keysUnder(PREFIX + prefix).map((key) => new Slot(key.slice(PREFIX.length)));
}

/** All that is stored, histories too. */
export const everyText = (): string[] => keysUnder(PREFIX).flatMap((key) => itemAt(key) ?? []);

/** Calls `listener` whenever another tab may have written, also while this page was put away. */
export function onOthersWrite(listener: () => void): void {
  addEventListener("storage", listener);
  addEventListener("pageshow", ({ persisted }) => persisted && listener());
}

function lostLength(old: string, text: string): number {
  const { from, to } = difference(old, text);
  return to - from;
}

function versionAt(key: string): Version[] {
  try {
    const { time, text } = JSON.parse(itemAt(key) ?? "");
    return Number.isFinite(time) && typeof text === "string" ? [{ key, time, text }] : [];
  } catch {
    return [];
  }
}

export class Slot {
  readonly #key: string;
  readonly #history: string;
  /** What this page last read or wrote. */
  #seen: string | null = null;
  /** The version that this page is writing: its key, its text, and the longest that it has been. */
  #own: { key: string; text: string; longest: string } | undefined;

  constructor(readonly name: string) {
    this.#key = PREFIX + name;
    this.#history = `${PREFIX}history.${name}.`;
  }

  /** The stored text. Unlike `read`, this does not mark it as seen. */
  get text(): string | null {
    return itemAt(this.#key);
  }

  get hasNews(): boolean {
    return this.text !== this.#seen;
  }

  read(): string | null {
    this.#seen = this.text;
    return this.#seen;
  }

  /** Has the next write leave the present text in the history, however little it changes. */
  endVersion(): void {
    this.#own = undefined;
  }

  /**
   * `isRestated` says that it is the last text in another form, so that need not be kept.
   * Throws if the browser refuses, as it does when its storage is full or turned off.
   */
  write(text: string, isRestated = false): void {
    const old = localStorage.getItem(this.#key);
    let own = this.#own;
    if (own?.text !== old) own = undefined;
    else if (isRestated) own.longest = text;
    else if (lostLength(own.text, text) > KEYSTROKE) own = undefined;
    if (own && own.longest.length - text.length > HELD_DOWN) {
      this.#keep(own.longest);
      own.longest = text;
    }
    if (!own && old !== null && old !== text) this.#keep(old);
    localStorage.setItem(this.#key, text);
    this.#seen = text;
    const longest = own && own.longest.length > text.length ? own.longest : text;
    this.#own = { key: own?.key ?? this.#history + newId(), text, longest };
    try {
      this.#put(this.#own.key, text);
    } catch {
      // There is no room for a second copy. The next write tries again, and throws if that fails.
    }
    if (!own) this.#prune();
  }

  /** The newest first. */
  versions(): Version[] {
    const versions = keysUnder(this.#history).flatMap(versionAt);
    return versions.sort((a, b) => b.time - a.time || b.key.localeCompare(a.key));
  }

  forget({ key }: Version): void {
    localStorage.removeItem(key);
  }

  /** Moves the text to the history. Throws as `write` does. */
  archive(): void {
    const old = this.read();
    if (old !== null) this.#keep(old);
    localStorage.removeItem(this.#key);
    this.#seen = null;
    this.#own = undefined;
  }

  /** Deletes the text and its history. */
  clear(): void {
    for (const key of [...keysUnder(this.#history), this.#key]) localStorage.removeItem(key);
    this.#own = undefined;
  }

  #put(key: string, text: string, time = Date.now()): void {
    localStorage.setItem(key, JSON.stringify({ version: 1, time, text }));
  }

  #keep(text: string): void {
    if (this.versions().some((version) => version.text === text)) return;
    this.#put(this.#history + newId(), text, Date.now() - 1);
  }

  #prune(): void {
    const versions = this.versions();
    const size = () => versions.reduce((sum, { text }) => sum + text.length, 0);
    while (versions.length > MOST_VERSIONS || (versions.length > 2 && size() > MOST_CHARACTERS)) {
      const first = Math.min(NEWEST, versions.length - 1);
      const losses = versions.map(({ text }, i) =>
        i < first ? Infinity : lostLength(text, versions[i - 1]?.text ?? ""),
      );
      for (const least of versions.splice(losses.lastIndexOf(Math.min(...losses)), 1))
        this.forget(least);
    }
  }
}
