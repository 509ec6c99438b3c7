// The page for an iframe. Its fragment is a share link's, and its query has the embed's attributes.
import { unpackLink } from "../ui/link.ts";

/** An address may choose how the program is shown, but not where anything is fetched or linked. */
const ATTRIBUTES = ["panels", "mode", "backend", "theme", "readonly", "autorun"];

function block(text: string, attributes: Record<string, string> = {}): HTMLElement {
  const pre = Object.assign(document.createElement("pre"), { textContent: text });
  for (const [name, value] of Object.entries(attributes)) pre.setAttribute(name, value);
  return pre;
}

async function playgroundAt({ hash, search }: Location): Promise<HTMLElement> {
  const { source, file, tf, backend, modules = {}, example } = await unpackLink(hash.slice(1));
  const playground = document.createElement("graphloop-playground");
  const given = [...new URLSearchParams(search)].filter(([name]) => ATTRIBUTES.includes(name));
  const mode = tf === "auto" ? tf : `tf${tf}`;
  for (const [name, value] of [...Object.entries({ mode, backend, theme: "system" }), ...given])
    playground.setAttribute(name, value);
  playground.append(
    block(source, file ? { "data-name": file } : {}),
    ...Object.entries(modules).map(([name, text]) =>
      block(text, { hidden: "", "data-file": name }),
    ),
  );
  if (example !== undefined) playground.append(block(example, { hidden: "", "data-example": "" }));
  return playground;
}

async function show(): Promise<void> {
  const content = await playgroundAt(location).catch(
    ({ message }: Error) => `This program cannot be opened: ${message}.`,
  );
  document.querySelector("main")?.replaceChildren(content);
}

addEventListener("hashchange", show);
show();
