// Writes the site's page for each lesson.
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readLessons, withFigures } from "./lessons.js";
import { escaped, render, SITE, titleOf, writeIndex, writePage } from "./site-pages.js";

/**
 * A paragraph such as `{{batches.svg}}` becomes that drawing, inline so that it follows the theme.
 * What is in the lesson's `files` is served under its name, and a link to one downloads it.
 * @param {import("./lessons.js").Lesson} lesson
 * @returns {string}
 */
function prose(lesson) {
  const drawing = (/** @type {string} */ file) => readFileSync(join(lesson.folder, file), "utf8");
  return render(withFigures(lesson, lesson.text))
    .replace(/<p>\{\{(\w+\.svg)\}\}<\/p>/g, (_, file) => drawing(file))
    .replaceAll(`<a href="${lesson.name}/`, `<a download href="${lesson.name}/`);
}

/** @returns {void} */
export function writeLessons() {
  const lessons = readLessons();
  for (const [index, lesson] of lessons.entries()) {
    const { name, text, programs, goal } = lesson;
    const data = JSON.stringify({ name, start: programs.start, solved: programs.solved, goal });
    const steps = lessons.map((other, i) => {
      const title = escaped(titleOf(other.text));
      const current = other === lesson ? ' aria-current="page"' : "";
      return `<a href="${other.name}.html" data-lesson="${other.name}" title="${title}" aria-label="${i + 1}. ${title}"${current}>${i + 1}</a>`;
    });
    const next = lessons[index + 1];
    const onward = next
      ? `<a class="next" href="${next.name}.html" title="${escaped(titleOf(next.text))}">Next lesson →</a>`
      : '<a class="next" href="../">Try your own →</a>';
    const body = `<div id="notice" role="alert" hidden></div>
<main class="lesson">
<article class="prose">
<div class="text" tabindex="0" role="group" aria-label="The lesson">
<nav class="steps" aria-label="Lessons">${steps.join("")}</nav>
${prose(lesson)}
<p class="progress">Your attempts and ticks are kept in this browser. <button id="clear" class="quiet" type="button">Clear progress</button></p>
</div>
<section class="goal" aria-label="Goal">
<p><b>Goal:</b> ${escaped(goal.text)}.</p>
<p id="verdict" aria-live="polite">Not checked yet.</p>
<div><button id="solve" type="button">Solve</button><button id="reset" type="button">Start again</button>${onward}</div>
</section>
</article>
<graphloop-workbench><button slot="actions" id="history" class="quiet" type="button" title="Earlier attempts, kept in this browser">History</button></graphloop-workbench>
</main>
<script type="application/json" id="lesson">${data.replaceAll("<", "\\u003c")}</script>`;
    const files = join(lesson.folder, "files");
    if (existsSync(files)) cpSync(files, join(SITE, "lessons", name), { recursive: true });
    writePage(`lessons/${name}.html`, { title: titleOf(text), script: "lesson.js", body });
  }
  writeIndex("lessons", lessons);
}
