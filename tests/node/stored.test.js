// Samples of every released format. They are never regenerated: users hold the like.
import { expect, test } from "vitest";
import { parseDraft, parseProgress, toText } from "../../web/site/stored.ts";
import { packLink, unpackLink } from "../../web/ui/link.ts";

const PROGRAM = {
  source: "print('é')\n",
  tf: "2",
  backend: "webgpu",
  modules: { "m.py": "x = 1" },
};

const LINKS = [
  "v1=eJyrVirOLy1KTlWyUlAqKMrMK9FQjyk1MEi1VNeMyVPSUVAqSQNJGYGYSYnJ2al5KSB-eWpSekEpSDA3P6U0J7UYKFitlKtXUAmSrVCwVTBUqq0FAAcbGvI",
];
const DRAFTS = [
  `{"version":1,"source":"print('é')\\n","tf":"2","backend":"webgpu","modules":{"m.py":"x = 1"}}`,
];

test.each(LINKS)("the link %s opens", async (link) => {
  expect(await unpackLink(link)).toEqual(PROGRAM);
});

test.each(DRAFTS)("the draft %s opens", (draft) => {
  expect(parseDraft(draft)).toEqual(PROGRAM);
});

test.each([`{"version":1,"source":"x = 1","done":true}`])("the progress %s opens", (progress) => {
  expect(parseProgress(progress)).toEqual({ source: "x = 1", done: true });
});

test("what is stored today opens again", async () => {
  const draft = { ...PROGRAM, file: "a/b.py", folder: "c", attached: { d: "1" }, removed: ["d"] };
  expect(parseDraft(toText(draft))).toEqual(draft);
  expect(await unpackLink(await packLink(PROGRAM))).toEqual(PROGRAM);
});

test("a bad link is refused with the cause", async () => {
  await expect(unpackLink(LINKS[0].slice(0, -8))).rejects.toThrow("cut short");
  await expect(unpackLink("v9=AAAA")).rejects.toThrow("newer");
  const bomb = await packLink({ ...PROGRAM, source: "x".repeat(9 * 2 ** 20) });
  await expect(unpackLink(bomb)).rejects.toThrow("8 MB");
});
