// The Share dialog: a link to the program, and the two snippets that put it in another page.
import { fitsInLink, type Program, packLink } from "../ui/link.ts";
import { find } from "./dom.ts";

const dialog = find<HTMLDialogElement>("#sharing");

const escaped = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const quoted = (text: string): string => `"${escaped(text).replaceAll('"', "&quot;")}"`;
const beside = (path: string): string => new URL(path, location.href).href;

function scriptSnippet({ source, tf, backend, modules = {}, example }: Program): string {
  const mode = tf === "auto" ? "" : ` mode="tf${tf}"`;
  return [
    `<script type="module" blocking="render" src=${quoted(beside("embed.js"))}></script>`,
    `<graphloop-playground autorun${mode}${backend === "auto" ? "" : ` backend="${backend}"`}>`,
    `<pre><code>${escaped(source.trimEnd())}</code></pre>`,
    ...Object.entries(modules).map(
      ([name, text]) => `<pre hidden data-file=${quoted(name)}>${escaped(text)}</pre>`,
    ),
    ...(example === undefined ? [] : [`<pre hidden data-example>${escaped(example)}</pre>`]),
    "</graphloop-playground>",
  ].join("\n");
}

function frameSnippet(fragment: string): string {
  const src = quoted(beside(`embed.html?autorun#${fragment}`));
  return `<iframe src=${src} title="graphloop playground" width="100%" height="720" loading="lazy"></iframe>`;
}

/** Throws if the program is too large. `hasData` says that it has files which stay behind. */
export async function share(program: Program, hasData: boolean): Promise<void> {
  if (!fitsInLink(program))
    throw new Error("This program is over the limit of 8 MB for a link. Download it instead.");
  const fragment = await packLink(program);
  find<HTMLInputElement>("#link").value = beside(`#${fragment}`);
  find<HTMLTextAreaElement>("#script").value = scriptSnippet(program);
  find<HTMLInputElement>("#iframe").value = frameSnippet(fragment);
  find("#data-note").hidden = !hasData;
  for (const button of dialog.querySelectorAll("[data-copies]")) button.textContent = "Copy";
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
