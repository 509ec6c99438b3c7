// The playground's page. The address says what is open: with no fragment, the draft; otherwise an
// example or a shared program. Edits to those go into the address, so the draft is never overwritten.
import { declaringUtf8 } from "../engine/encoding.ts";
import { download } from "../ui/download.ts";
import {
  fitsInLink,
  isLink,
  MOST_UNPACKED_BYTES,
  type Program,
  packLink,
  unpackLink,
} from "../ui/link.ts";
import "../ui/workbench.ts";
import { find } from "./dom.ts";
import { EXAMPLES, FIRST_EXAMPLE } from "./examples.ts";
import { openFiles } from "./opening.ts";
import { share } from "./share.ts";
import { loadDraft, saveDraft } from "./stored.ts";

const playground = find<HTMLElementTagNameMap["graphloop-workbench"]>("graphloop-workbench");
const programs = find<HTMLSelectElement>("#programs");
const picker = find<HTMLInputElement>("#picker");
const fileList = find<HTMLElement>("#files");
const notice = find<HTMLElement>("#notice");

/** False while the editor shows anything else, or the stored draft is one that cannot be read. */
let isDraft = false;
/** Counts what has been opened and edited, so that a slow earlier step cannot undo a later one. */
let epoch = 0;

function tell(message: string): void {
  notice.textContent = message;
  notice.hidden = message === "";
}

function example(name: string): Program {
  const source = EXAMPLES.find((candidate) => candidate.name === name)?.source;
  if (source === undefined) throw new Error(`there is no example called "${name}"`);
  return { source, tf: "auto", backend: "auto" };
}

function setFiles(files: typeof playground.files): void {
  playground.files = files;
  fileList.textContent = `The program can also read: ${Object.keys(files).join(", ")}`;
  fileList.hidden = Object.keys(files).length === 0;
}

function listPrograms(): void {
  const fragment = location.hash.slice(1);
  const options = [
    new Option("My draft", ""),
    ...EXAMPLES.map(({ name, title }) => new Option(title, `example=${name}`)),
    ...(isLink(fragment) ? [new Option("Program in this link", fragment)] : []),
  ];
  programs.replaceChildren(...options);
  programs.value = fragment;
  if (programs.selectedIndex < 0) programs.value = "";
}

/** With storage turned off, even to name it throws. That is no draft, and not a damaged one. */
function hasStorage(): boolean {
  try {
    return Boolean(localStorage);
  } catch {
    return false;
  }
}

async function programAt(fragment: string, mostBytes: number | undefined): Promise<Program> {
  if (isLink(fragment)) return unpackLink(fragment, mostBytes);
  if (fragment) return example(fragment.replace(/^example=/, ""));
  return (hasStorage() && loadDraft(localStorage)) || example(FIRST_EXAMPLE);
}

/** Offers to open the link in the address with a higher limit. Much more would hang the page. */
function offerMore(): void {
  const bytes = 4 * MOST_UNPACKED_BYTES;
  const button = document.createElement("button");
  button.className = "offer";
  button.textContent = `Allow ${bytes / 2 ** 20} MB`;
  button.addEventListener("click", () => openAddress(bytes));
  notice.append(button);
}

/** `sourceBytes` is set once the user has allowed a link more than the usual limit. */
async function openAddress(sourceBytes?: number): Promise<void> {
  const started = ++epoch;
  const fragment = location.hash.slice(1);
  let program: Program = { source: "", tf: "auto", backend: "auto" };
  let problem: Error | undefined;
  try {
    program = await programAt(fragment, sourceBytes);
  } catch (failure) {
    problem = failure as Error;
  }
  if (started !== epoch) return;
  isDraft = !fragment && !problem;
  tell(
    problem ? `${fragment ? "This link" : "Your draft"} cannot be opened: ${problem.message}.` : "",
  );
  if (problem instanceof RangeError && !sourceBytes) offerMore();
  listPrograms();
  playground.tf = program.tf;
  playground.backend = program.backend;
  setFiles(program.modules ?? {});
  playground.open(program.source, { example: program.example, limits: { sourceBytes } });
}

async function keepEdit(): Promise<void> {
  const started = ++epoch;
  const { program } = playground;
  if (isDraft) {
    try {
      return saveDraft(localStorage, program);
    } catch {
      isDraft = false;
      tell("This browser will not store your draft, so it is kept in the page's address.");
    }
  }
  if (!fitsInLink(program))
    return tell(
      "This program is too large to be kept in the page's address. Download it to keep it.",
    );
  const fragment = await packLink(program);
  if (started !== epoch) return;
  history.replaceState(null, "", `#${fragment}`);
  listPrograms();
}

/** An opened program is like a shared one: it gets an address of its own, and Back leaves it. */
async function open(chosen: FileList | null | undefined): Promise<void> {
  try {
    const { source, files } = await openFiles([...(chosen ?? [])], playground.source);
    tell("");
    setFiles(source === undefined ? { ...playground.files, ...files } : files);
    if (source === undefined) {
      playground.run();
    } else {
      history.pushState(null, "");
      isDraft = false;
      playground.open(source);
    }
    await keepEdit();
  } catch (failure) {
    tell((failure as Error).message);
  }
}

playground.addEventListener("edit", keepEdit);
find("#open").addEventListener("click", () => picker.click());
find("#save").addEventListener("click", () =>
  download("program.py", declaringUtf8(playground.source)),
);
picker.addEventListener("change", async () => {
  await open(picker.files);
  picker.value = "";
});
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") open(event.dataTransfer.files);
  });
}
find("#share").addEventListener("click", () => {
  const hasData = Object.values(playground.files).some((file) => typeof file !== "string");
  share(playground.program, hasData).catch(({ message }: Error) => tell(message));
});
programs.addEventListener("change", () => {
  location.hash = programs.value;
});
addEventListener("hashchange", () => openAddress());
openAddress();
