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
/** The newest versions always stay. Of the older, those go first that differ least from the next. */
const NEWEST = 10;
const MOST_VERSIONS = 30;
/** A slot's share of the five million that browsers allow. */
const MOST_CHARACTERS = 1_000_000;
/** Backspace takes no more than this, and so starts no new version until it has been held down. */
const KEYSTROKE = 4;
const HELD_DOWN = 40;

/** It starts with the time. `crypto.randomUUID` is missing where the site is served by plain HTTP. */
export const newId = (): string => `${Date.now()}-${Math.random().toString(36).slice(2, 10)}`;

/** With storage turned off, even to name it throws. That is an empty store, and not a damaged one. */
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

  /** What is stored, which does not count as seeing it. */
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
      // There is room for the text once. It is copied when it is to be replaced, or that is refused.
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
