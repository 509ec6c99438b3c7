// What a slot's history keeps, and what it lets go.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Slot } from "../../web/site/store.ts";

/** As the browser's, whose own keys are its items'. */
class Storage {
  static most = Infinity;

  getItem(key) {
    return this[key] ?? null;
  }

  setItem(key, text) {
    if (Object.values({ ...this, [key]: text }).join("").length > Storage.most)
      throw new DOMException("", "QuotaExceededError");
    this[key] = text;
  }

  removeItem(key) {
    delete this[key];
  }
}

beforeEach(() => {
  Storage.most = Infinity;
  vi.stubGlobal("localStorage", new Storage());
  vi.useFakeTimers();
});
afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

function historyAfter(texts, slot = new Slot("draft")) {
  for (const text of texts) {
    vi.advanceTimersByTime(10);
    slot.write(text);
  }
  return slot.versions().map(({ text }) => text);
}

const LINE = "total = total + tf.reduce_sum(weights * inputs) / batch_size";
const KEYSTROKES = Array.from(LINE, (_, i) => LINE.slice(0, i + 1));

test("typing, with its slips, is one version", () => {
  expect(historyAfter([...KEYSTROKES, `${LINE}x`, LINE])).toEqual([LINE]);
});

test("what Backspace takes when it is held down is kept", () => {
  expect(historyAfter([...KEYSTROKES, ...KEYSTROKES.toReversed(), ""])).toEqual(["", LINE]);
});

test("small changes do not push an old, different text out", () => {
  const small = Array.from({ length: 100 }, (_, i) => `x = ${String(i % 10).repeat(5)}${i}`);
  const history = historyAfter([LINE, ...small]);
  expect(history).toHaveLength(30);
  expect(history.slice(0, 10)).toEqual(small.slice(-10).reverse());
  expect(history.at(-1)).toBe(LINE);
});

test("large versions are held to the slot's share, and the one before always stays", () => {
  const texts = [..."abcd"].map((letter) => letter.repeat(600_000));
  expect(historyAfter(texts).map((text) => text[0])).toEqual(["d", "c"]);
});

test("a text that there is no room to keep is not written over", () => {
  localStorage.setItem("graphloop.draft", LINE);
  Storage.most = LINE.length;
  expect(() => new Slot("draft").write("x")).toThrow();
  expect(localStorage.getItem("graphloop.draft")).toBe(LINE);
});

test("a write that is lost in a race between tabs is still in the history", () => {
  const slot = new Slot("draft");
  slot.write(LINE);
  localStorage.setItem("graphloop.draft", "the other tab's");
  expect(historyAfter(["next"], slot)).toEqual(["next", "the other tab's", LINE]);
});
