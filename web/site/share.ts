// The Share dialog: a link to the program, and the two snippets that put it in another page.
import { html, render } from "lit";
import { plural } from "../engine/units.ts";
import { linkTo, type Program } from "../ui/link.ts";
import { type Project, programOf } from "../ui/project.ts";
import { find } from "./dom.ts";

const dialog = find<HTMLDialogElement>("#sharing");

const escaped = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const quoted = (text: string): string => `"${escaped(text).replaceAll('"', "&quot;")}"`;
const beside = (path: string): string => new URL(path, location.href).href;

function scriptSnippet({ source, file, tf, backend, modules = {}, example }: Program): string {
  const mode = tf === "auto" ? "" : ` mode="tf${tf}"`;
  return [
    `<script type="module" blocking="render" src=${quoted(beside("embed.js"))}></script>`,
    `<graphloop-playground autorun${mode}${backend === "auto" ? "" : ` backend="${backend}"`}>`,
    `<pre${file ? ` data-name=${quoted(file)}` : ""}><code>${escaped(source.trimEnd())}</code></pre>`,
    // HTML drops one line break after `<pre>`, which must not be the file's own.
    ...Object.entries(modules).map(
      ([name, text]) => `<pre hidden data-file=${quoted(name)}>\n${escaped(text)}</pre>`,
    ),
    ...(example === undefined ? [] : [`<pre hidden data-example>${escaped(example)}</pre>`]),
    "</graphloop-playground>",
  ].join("\n");
}

function frameSnippet(fragment: string): string {
  const src = quoted(beside(`embed.html?autorun#${fragment}`));
  return `<iframe src=${src} title="graphloop playground" width="100%" height="720" loading="lazy"></iframe>`;
}

/** Counts the links that were asked for, so that a slow earlier one is never the one on show. */
let asked = 0;

async function writeLinks(project: Project): Promise<void> {
  const number = ++asked;
  const program = programOf(project);
  const count = 1 + Object.keys(program.modules ?? {}).length;
  find("#included legend").textContent = `It includes ${plural(count, "file")}`;
  const copiers = dialog.querySelectorAll<HTMLButtonElement>("[data-copies]");
  for (const button of copiers) Object.assign(button, { textContent: "Copy", disabled: true });
  const fragment = await linkTo(program);
  if (number !== asked) return;
  find<HTMLInputElement>("#link").value = fragment ? beside(`#${fragment}`) : "";
  find<HTMLTextAreaElement>("#script").value = fragment ? scriptSnippet(program) : "";
  find<HTMLInputElement>("#iframe").value = fragment ? frameSnippet(fragment) : "";
  find("#too-long").hidden = fragment !== undefined;
  for (const button of copiers) button.disabled = fragment === undefined;
}

/** Lists every file, and lets the user leave out any but the one that is run. */
export async function share(project: Project): Promise<void> {
  const files = new Map(project.files);
  const row = ([path, content]: [string, string | Uint8Array]) => {
    const isText = typeof content === "string";
    const toggle = () => {
      if (!files.delete(path)) files.set(path, content);
      writeLinks({ ...project, files });
    };
    return html`<label>
      <input type="checkbox" ?checked=${isText} ?disabled=${!isText || path === project.entry} @change=${toggle} />
      ${path}${isText ? "" : " (data stays behind)"}
    </label>`;
  };
  const list = document.createElement("div");
  render([...files].map(row), list);
  find("#included > div").replaceWith(list);
  await writeLinks(project);
  dialog.showModal();
}

for (const button of dialog.querySelectorAll<HTMLElement>("[data-copies]")) {
  const field = find<HTMLInputElement>(`#${button.dataset.copies}`);
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
    } catch {
      field.select();
      button.textContent = "Press Ctrl+C";
    }
  });
}
