// The lessons' goals give the true reason for a wrong answer, and their snippets work when pasted.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fix, run } from "../../dist/index.js";
import { withFigures } from "../../tools/lib/lessons.js";
import { followsSolution, shortfall } from "../../web/site/lessons/goals.ts";
import { drawInputs, withInputs } from "../../web/site/lessons/inputs.ts";
import { LESSONS } from "../lessons/answers.js";
import { misquotedLines } from "../lessons/transcript.js";

const SNIPPET = /^_In place of lines (\d+) to (\d+):_\n\n```python\n([\s\S]*?)\n```$/gm;

describe.each(LESSONS)("the lesson $name", (lesson) => {
  const { programs, goal, wrong } = lesson;
  const exercise = { ...programs, goal };
  const verdict = async (source) => shortfall(exercise, source, await run(source), run);
  // The full-size programs are run for the lessons' figures.
  const small = (source) =>
    withInputs(
      source,
      drawInputs(programs.start, goal.inputs, () => 0),
    );

  test("says what is wrong with a wrong answer", async () => {
    for (const [source, reason] of wrong)
      expect.soft(await verdict(source), source).toMatch(reason);
  });

  test("has snippets that meet the goal, or raise the error that it quotes", async () => {
    const text = withFigures(lesson, lesson.text);
    const snippets = [...text.matchAll(SNIPPET)];
    expect(snippets.length, "code with no place").toBe(text.split("```python").length - 1);
    for (const [, first, last, code] of snippets) {
      const lines = programs.start.split("\n");
      const pasted = small(lines.toSpliced(first - 1, last - first + 1, code).join("\n"));
      const { error } = await run(pasted);
      if (error) expect(text).toContain(`${error.type}: ${error.message}`);
      else expect(await verdict(pasted), pasted).toBeUndefined();
    }
  });

  test("has a solution that computes what its start does", async () => {
    const [start, solved] = [await run(small(programs.start)), await run(small(programs.solved))];
    if (lesson.name !== "recipe") expect(solved.stdout).toBe(start.stdout);
    expect(await verdict(small(programs.solved))).toBeUndefined();
    expect(followsSolution(exercise, `${programs.solved}print(1)  # mine`)).toBe(true);
    expect(followsSolution(exercise, programs.start)).toBe(false);
  });

  test.runIf(lesson.text.includes("Fix button"))("can be passed with a Fix button", async () => {
    expect(await verdict((await fix(small(programs.start))).source)).toBeUndefined();
  });
});

test("the real job's files give the output that its lesson quotes", () => {
  const lesson = LESSONS.find(({ name }) => name === "real-job");
  const cwd = join(lesson.folder, "files");
  expect(misquotedLines(lesson, { cwd }, () => false)).not.toEqual([]);
  expect(misquotedLines(lesson, { cwd }, ([command]) => command !== "record")).toEqual([]);
});
