// Nothing that was typed is lost: with two tabs, the back/forward cache, and storage that refuses.
import { expect, test } from "vitest";
import { readLessons } from "../../tools/lib/lessons.js";
import { seriousViolations, usePlayground } from "./harness.js";

const open = usePlayground({ backForwardCache: true });

const eventually = (read) => expect.poll(read, { timeout: 60_000 });

/** Makes a tab miss the others' writes, as one does that is frozen or is a moment behind. */
const deafen = () => addEventListener("storage", (event) => event.stopImmediatePropagation());

/** Playwright's own Back waits for a load, which a page from the cache never has. */
async function goBack({ page }) {
  const from = await page.evaluate(() => {
    setTimeout(() => history.back());
    return navigation.currentEntry.key;
  });
  const place = () => page.evaluate(() => navigation.currentEntry.key).catch(() => from);
  await eventually(place).not.toBe(from);
}

test("a second tab follows the first, so a change of backend there loses no text", async () => {
  const a = await open({ draft: "old = 1" });
  const b = await a.newTab();
  await a.write("typed = 2");
  await eventually(() => b.source).toBe("typed = 2");
  await b.page.getByLabel("Backend").selectOption("eigen");
  await eventually(() => a.page.getByLabel("Backend").inputValue()).toBe("eigen");
  await a.reload();
  expect(await a.source).toBe("typed = 2");
});

test("a tab that has missed another's text leaves it in History, and says so", async () => {
  const stale = await open({ draft: "old = 1", init: deafen });
  const other = await stale.newTab();
  await other.write("theirs = 2");
  await eventually(() => stale.page.evaluate(() => localStorage["graphloop.draft"])).toMatch(
    /theirs/,
  );
  await stale.write("mine = 3");
  expect(await stale.notice.innerText()).toContain("Another tab");
  await stale.button("History").click();
  const versions = await stale.page.locator("#versions pre").allInnerTexts();
  expect(versions).toEqual(["mine = 3", "theirs = 2", "old = 1"]);
  expect(await seriousViolations(stale.page)).toEqual([]);
  await stale.page.keyboard.press("Escape");
  await stale.restore("theirs");
  expect(await stale.source).toBe("theirs = 2");
});

// Chromium may drop a cached page at any time, and this shows nothing unless it kept this one.
test("a lesson that comes back from the cache shows the solution and the tick made meanwhile", {
  retry: 2,
}, async () => {
  const { solved } = readLessons()[0].programs;
  const a = await open({ path: "lessons/recipe.html", init: deafen });
  const url = a.page.url();
  await a.page.waitForLoadState("networkidle");
  await a.page.evaluate(() => {
    globalThis.isTheSamePage = true;
  });
  // After a click Playwright runs script in the page that is left, which throws it out of the cache.
  await a.page.goto(new URL("../manual/cli.html", url).href);
  const b = await a.newTab(url);
  await b.write(solved);
  await b.page.getByText("Goal met.").waitFor();

  await goBack(a);
  const state = () =>
    a.page.evaluate(() => [
      globalThis.isTheSamePage,
      document.querySelector("graphloop-workbench").source,
      document.querySelectorAll(".steps .done").length,
    ]);
  await eventually(state).toEqual([true, solved, 1]);
  await a.page.evaluate(() => document.querySelector("graphloop-workbench").run());
  await b.reload();
  expect([await b.source, await b.page.locator(".steps .done").count()]).toEqual([solved, 1]);
});

test("an edited file and its data outlast a visit to the manual, until the project is deleted", async () => {
  const playground = await open({ draft: "mine = 1" });
  const { page } = playground;
  await playground.pick({ "train.py": "pass", "data.csv": "1,2", "zz.py": "untouched = 1" });
  await page.waitForURL(/#v1=.*&project=/);
  const stored = await page.evaluate(() => Object.values(localStorage).join());
  expect(stored, "a file that is not edited takes no room there").not.toContain("untouched");
  await playground.write("print(open('data.csv').read())");
  await page.getByRole("banner").getByRole("link", { name: "Manual" }).click();
  await page.locator("main.manual").waitFor();
  await page.getByRole("banner").getByRole("link", { name: "Playground" }).click();
  expect(await page.locator("[data-stream=stdout]").innerText()).toBe("1,2\n");
  expect(await page.locator("#programs :checked").innerText()).toMatch(/^train\.py/);

  page.on("dialog", (dialog) => dialog.accept());
  await playground.button("History").click();
  await playground.reportAfter(() => playground.button("Delete this project").click());
  expect(await playground.source).toBe("mine = 1");
  expect(await page.evaluate(() => Object.keys(localStorage))).toEqual(["graphloop.draft"]);
  const countAttachments = async () => {
    const result = (request) =>
      new Promise((done) => request.addEventListener("success", () => done(request.result)));
    const database = await result(indexedDB.open("graphloop"));
    return result(database.transaction("attachments").objectStore("attachments").count());
  };
  await eventually(() => page.evaluate(countAttachments)).toBe(0);
});

test("a module of the same name as the draft's goes into a copy", async () => {
  const playground = await open({ draft: "import helpers" });
  expect((await playground.pick({ "helpers.py": "print(1)" })).stdout).toBe("1\n");
  expect((await playground.pick({ "helpers.py": "print(2)" })).stdout).toBe("2\n");
  const back = () => playground.page.locator("#programs").selectOption("My draft");
  expect((await playground.reportAfter(back)).stdout).toBe("1\n");
});

test("a damaged draft is kept, and does not block the next", async () => {
  const playground = await open();
  const damaged = '{"version":1,"source":"precious';
  await playground.page.evaluate((text) => localStorage.setItem("graphloop.draft", text), damaged);
  await playground.reload();
  expect(await playground.notice.innerText()).toContain("it is damaged");
  await playground.write("next = 1");
  await playground.reload();
  expect([await playground.source, await playground.notice.isVisible()]).toEqual([
    "next = 1",
    false,
  ]);
  await playground.button("History").click();
  expect(String(await playground.downloaded("Save as a file"))).toBe(damaged);
});

function fillStorage() {
  let filler = localStorage.filler ?? "";
  for (let size = 2 ** 23; size >= 1; size /= 2) {
    try {
      localStorage.setItem("filler", filler + "x".repeat(size));
      filler += "x".repeat(size);
    } catch {
      // Half as much may fit.
    }
  }
}

test("full storage says so, loses nothing, and is used again once there is room", async () => {
  const playground = await open({ draft: "old = 1" });
  const { page } = playground;
  const choose = (value) =>
    playground.reportAfter(() => page.locator("#programs").selectOption(value));
  const lesson = await playground.newTab(`${page.url()}lessons/recipe.html`);
  await lesson.page.evaluate(fillStorage);
  await lesson.write("attempt = 1");
  await lesson.notice.getByText("storage is full").waitFor();
  expect(await lesson.source).toBe("attempt = 1");

  await eventually(() => page.evaluate(() => localStorage.filler?.length > 5e6)).toBe(true);
  await page.evaluate(fillStorage);
  await playground.write("newer = 2");
  await playground.notice.getByText("storage is full").waitFor();
  await choose("example=op-per-step");
  await choose("");
  expect(await playground.source).toBe("newer = 2");

  await page.evaluate(() => localStorage.removeItem("filler"));
  await playground.write("newest = 3");
  await playground.notice.waitFor({ state: "hidden" });
  await playground.reload();
  expect(await playground.source).toBe("newest = 3");
  await playground.restore("old = 1");
  expect(await playground.source).toBe("old = 1");
});

/** What History shows, for each program in the list. */
async function allRecoverable(tab) {
  const { page } = tab;
  const own = page.locator('#programs > option[value=""], #programs [label="My projects"] option');
  const texts = [];
  for (const value of await own.evaluateAll((all) => all.map((option) => option.value))) {
    if (value !== (await page.locator("#programs").inputValue()))
      await tab.reportAfter(() => page.locator("#programs").selectOption(value));
    await tab.button("History").click();
    texts.push(...(await page.locator("#versions pre").allTextContents()));
    await page.keyboard.press("Escape");
  }
  return texts.join("\n");
}

test.each([1, 2])(
  "after random walk %i in two tabs, every typed text can be recovered",
  async (seed) => {
    let state = seed * 7919;
    const pick = (choices) => {
      state = (state * 48271) % 2147483647;
      return choices[state % choices.length];
    };
    const first = await open({ draft: "start = 0", init: seed % 2 ? deafen : undefined });
    const home = first.page.url();
    const tabs = [first, await first.newTab()];
    const typed = [];
    const fresh = () => {
      typed.push(`text_${typed.length} = "${pick(["apple", "birch", "cedar"])} ${state}"`);
      return typed.at(-1);
    };
    const steps = {
      write: (tab) => tab.write(fresh()),
      async append({ page }) {
        await page.locator(".cm-content").press("ControlOrMeta+End");
        await page.keyboard.insertText(`\n${fresh()}`);
      },
      backend: ({ page }) => page.getByLabel("Backend").selectOption(pick(["eigen", "wasm"])),
      open: (tab) => tab.pick({ "opened.py": "opened = 1" }),
      async choose({ page }) {
        const values = await page
          .locator("#programs option")
          .evaluateAll((all) => all.map(({ value }) => value));
        await page
          .locator("#programs")
          .selectOption(pick(values.filter((value) => !/million/.test(value))));
      },
      async share(tab) {
        await tab.button("Share").click();
        await tab.page.locator("#sharing[open]").waitFor();
        const link = await tab.page.locator("#link").inputValue();
        await tab.page.keyboard.press("Escape");
        await pick(tabs).page.goto(link);
      },
      reload: (tab) => tab.reload(),
      async back(tab) {
        if (await tab.page.evaluate(() => navigation.canGoBack)) await goBack(tab);
      },
    };
    const names = ["write", "write", "append", ...Object.keys(steps)];
    const walk = [];
    while (walk.length < 36) {
      const [tab, name] = [pick(tabs), pick(names)];
      walk.push(`${tabs.indexOf(tab)}:${name}`);
      await steps[name](tab);
    }
    const recoverable = await allRecoverable(await first.newTab(home));
    expect(typed.length).toBeGreaterThan(8);
    expect(
      typed.filter((text) => !recoverable.includes(text)),
      walk.join(" "),
    ).toEqual([]);
  },
);
