// Keeps the playground's workbench, its slot in the store and the page's address in step.
//
// The draft has a slot, and so has each project that was opened. An example or a shared program
// gets one at its first edit, so nothing that is opened ever replaces anything.
import { linkTo, MOST_UNPACKED_BYTES, unpackLink } from "../ui/link.ts";
import { type Project, programOf, projectOf } from "../ui/project.ts";
import type { Workbench } from "../ui/workbench.ts";
import {
  type Address,
  DRAFT,
  noteAddress,
  PROJECTS,
  readAddress,
  writeAddress,
} from "./address.ts";
import { attach, draftOf, releaseUnnamed, restore, sweep } from "./attachments.ts";
import { EXAMPLES, FIRST_EXAMPLE } from "./examples.ts";
import { tell } from "./notice.ts";
import { newId, Slot } from "./store.ts";
import { type Draft, parseDraft, readable, toText } from "./stored.ts";

/** A larger project that is safely stored is not also packed into the address at every keystroke. */
const MOST_IN_ADDRESS = 200_000;
const REFUSED = "This browser will not store your work: its storage is full or turned off.";

const plain = (source: string): Project => projectOf({ source, tf: "auto", backend: "auto" });

function example(name: string): Project {
  const source = EXAMPLES.find((candidate) => candidate.name === name)?.source;
  if (source === undefined) throw new Error(`there is no example called "${name}"`);
  return plain(source);
}

const textLength = ({ files }: Project): number =>
  [...files.values()].reduce((sum, is) => sum + (typeof is === "string" ? is.length : 0), 0);

/**
 * Editing or removing an attached file makes a draft's text longer, so the store would not start a
 * new version for it. A change in this value does.
 */
const shapeOf = (draft: Draft | undefined): string =>
  JSON.stringify([Object.keys(draft?.modules ?? {}), draft?.removed]);

interface Found {
  project: Project;
  /** Files that it had, and that the browser has lost. */
  missing?: string[];
}

const lossOf = ({ missing = [] }: Found): string =>
  missing.length > 0 ? `This browser no longer has ${missing.join(", ")}. Add them again.` : "";

export class Keeper {
  /** Unset until an example or a shared program is edited. */
  slot: Slot | undefined;
  /** The projects that could not be stored, by slot. They last as long as the page. */
  readonly unstored = new Map<string, Project>();
  readonly #workbench: Workbench;
  readonly #onChange: () => void;
  /** Counts what has been opened and edited, so that a slow earlier step cannot undo a later one. */
  #epoch = 0;
  #isOpening = false;
  #attaching: Promise<unknown> = Promise.resolve();
  /** The slots that have something which is neither stored nor in an address. */
  readonly #atRisk = new Set<string>();

  /** `onChange` is called when what is open, or what is stored, may be different. */
  constructor(workbench: Workbench, onChange: () => void) {
    this.#workbench = workbench;
    this.#onChange = onChange;
  }

  get wouldLoseWork(): boolean {
    return this.#atRisk.size > 0;
  }

  /** `sourceBytes` is set once the user has allowed a link more than the usual limit. */
  async openAddress(sourceBytes?: number): Promise<void> {
    const started = ++this.#epoch;
    this.#isOpening = true;
    const address = readAddress();
    const slot = address.slot === undefined ? undefined : new Slot(address.slot);
    const found = await this.#find(address, slot, sourceBytes).catch((failure: Error) => failure);
    if (started !== this.#epoch) return;
    this.#isOpening = false;
    const isKept =
      slot && (slot.name === DRAFT || slot.text !== null || this.unstored.has(slot.name));
    this.slot = isKept ? slot : undefined;
    tell("storage", slot && this.unstored.has(slot.name) ? REFUSED : "");
    tell("tabs", "");
    if (found instanceof Error) this.#refuse(found, sourceBytes);
    else tell("action", lossOf(found));
    const project = found instanceof Error ? plain("") : found.project;
    this.#workbench.open(project, { limits: { sourceBytes } });
    noteAddress();
    this.#onChange();
    await this.follow();
  }

  /** Opens a project in a new slot, as a new entry in the browser's history. */
  async adopt(project: Project): Promise<void> {
    history.pushState(null, "");
    this.slot = undefined;
    this.#workbench.open(project);
    await this.keep();
  }

  /** Takes another version of what is open, and leaves the present one in the history. */
  async revise(project: Project): Promise<void> {
    this.slot?.endVersion();
    this.#workbench.revise(project);
    this.#workbench.run();
    await this.keep();
  }

  async restore(text: string): Promise<void> {
    const { slot } = this;
    const found = await restore(parseDraft(text));
    if (slot !== this.slot) return;
    tell("action", lossOf(found));
    await this.revise(found.project);
  }

  /** Stores the open project. Typed text is stored synchronously, before the first `await`. */
  async keep(): Promise<void> {
    const started = ++this.#epoch;
    this.#isOpening = false;
    const { project } = this.#workbench;
    const isNew = !this.slot;
    this.slot ??= new Slot(PROJECTS + newId());
    const { slot } = this;
    if (slot.hasNews && slot.text !== null)
      tell("tabs", "Another tab changed this meanwhile. Its text is in History.");
    const text = this.#write(slot, project);
    if (isNew) writeAddress({ slot: slot.name });
    this.#onChange();
    const { hash } = location;

    const lacksFiles = !(await this.#attach(slot, project, text));
    const isStored = !this.unstored.has(slot.name);
    const isLinked = !isStored || (slot.name !== DRAFT && textLength(project) <= MOST_IN_ADDRESS);
    const link = isLinked ? await linkTo(programOf(project)) : undefined;
    if (started !== this.#epoch || hash !== location.hash) return;
    // If the slot is out of date it is left out of the address, so that the link is opened.
    writeAddress({ slot: isStored || !link ? slot.name : undefined, link });
    const isSafe = isStored ? !lacksFiles : link && project.opened.size === 0;
    if (isSafe) this.#atRisk.delete(slot.name);
    else this.#atRisk.add(slot.name);
    const advice =
      link && !isStored ? "Its text is kept in the page's address." : "Download it to keep it.";
    tell("storage", isStored && !lacksFiles ? "" : `${REFUSED} ${advice}`);
  }

  /** Shows what another tab has stored, unless this tab has unsaved work. */
  async follow(): Promise<void> {
    const { slot } = this;
    if (this.#isOpening || !slot?.hasNews || this.unstored.has(slot.name)) return;
    const { text } = slot;
    if (text === null) return releaseUnnamed();
    const started = ++this.#epoch;
    // Unreadable text is not marked as read, so the next edit moves it to the history.
    const found = await (async () => restore(parseDraft(text)))().catch(() => undefined);
    if (!found || started !== this.#epoch || text !== slot.text) return;
    slot.read();
    this.#workbench.revise(found.project);
    writeAddress({ slot: slot.name });
  }

  /** Deletes the open project, and goes to the draft. */
  async clear(): Promise<void> {
    const { slot } = this;
    if (!slot) return;
    const texts = [slot.text, ...slot.versions().map(({ text }) => text)];
    slot.clear();
    this.unstored.delete(slot.name);
    this.#atRisk.delete(slot.name);
    writeAddress({ slot: DRAFT });
    await Promise.allSettled([this.openAddress(), sweep(texts.join())]);
  }

  async #find(address: Address, slot: Slot | undefined, mostBytes?: number): Promise<Found> {
    const text = slot?.read() ?? null;
    const unstored = slot && this.unstored.get(slot.name);
    if (unstored) return { project: unstored };
    if (text !== null) return restore(parseDraft(text));
    if (address.link) return { project: projectOf(await unpackLink(address.link, mostBytes)) };
    if (slot && slot.name !== DRAFT)
      throw new Error(
        "it names a project that this browser does not have. Share makes a link for others",
      );
    return { project: example(address.example ?? FIRST_EXAMPLE) };
  }

  /**
   * Shows the error. For a link that is too large it offers one higher limit; more would hang the
   * page.
   */
  #refuse(problem: Error, sourceBytes: number | undefined): void {
    const bytes = 4 * MOST_UNPACKED_BYTES;
    const more = { label: `Allow ${bytes / 2 ** 20} MB`, take: () => this.openAddress(bytes) };
    const message = this.slot
      ? `Your work cannot be opened: ${problem.message}. It is kept in History, and you can start anew.`
      : `This link cannot be opened: ${problem.message}.`;
    tell("action", message, problem instanceof RangeError && !sourceBytes ? more : undefined);
  }

  /** Gives the text that was stored, if it was. */
  #write(slot: Slot, project: Project, isRestated = false): string | undefined {
    try {
      const draft = draftOf(project);
      const text = toText(draft);
      if (!isRestated && shapeOf(draft) !== shapeOf(readable(parseDraft, slot.text)))
        slot.endVersion();
      slot.write(text, isRestated);
      this.unstored.delete(slot.name);
      return text;
    } catch {
      this.unstored.set(slot.name, project);
      this.#atRisk.add(slot.name);
      return undefined;
    }
  }

  /** Stores the files from disk, and then the draft that names them. Says whether they are stored. */
  async #attach(slot: Slot, project: Project, written: string | undefined): Promise<boolean> {
    if (project.opened.size === 0) return true;
    const job = this.#attaching.then(() => attach(project));
    this.#attaching = job.catch(() => {});
    try {
      await job;
    } catch {
      return false;
    }
    const unstored = this.unstored.get(slot.name);
    const isLatest = unstored ? unstored === project : written === slot.text;
    if (isLatest && toText(draftOf(project)) !== written) this.#write(slot, project, !unstored);
    return true;
  }
}
