// The files that were opened from disk, which are kept in IndexedDB since they may be large. They
// never change, so a draft and all its versions name them, and hold only what was typed.
import { createStore, delMany, getMany, keys, setMany, type UseStore } from "idb-keyval";
import { type Original, type Project, programOf, projectOf } from "../ui/project.ts";
import { originalOf } from "./originals.ts";
import { everyText, newId } from "./store.ts";
import type { Draft } from "./stored.ts";

/** Another tab may have attached a file, and not yet stored the draft that names it. */
const GRACE_MS = 60_000;

let opened: UseStore | undefined;
/** The attachments that are known to be in IndexedDB, by ID. */
const known = new Map<string, Original>();

function store(): UseStore {
  opened ??= createStore("graphloop", "attachments");
  return opened;
}

function idsOf(): Map<Original, string> {
  return new Map(Array.from(known, ([id, original]) => [original, id]));
}

/** Stores the project's files, and says whether any was new. Rejects if the browser refuses. */
export async function attach({ opened }: Project): Promise<boolean> {
  const ids = idsOf();
  const fresh = [...opened.values()].filter((original) => !ids.has(original));
  if (fresh.length === 0) return false;
  const named = fresh.map((original) => [newId(), original] as const);
  await setMany(
    named.map(([id, { bytes }]) => [id, bytes]),
    store(),
  );
  for (const [id, original] of named) known.set(id, original);
  return true;
}

/** Text files that are not attached yet are written inline, so only data files can be missing. */
export function draftOf(project: Project): Draft {
  const ids = idsOf();
  const attached = [...project.opened].flatMap(([path, original]): [string, string][] => {
    const id = ids.get(original);
    return id ? [[path, id]] : [];
  });
  const files = new Map(project.files);
  const removed = attached.map(([path]) => path).filter((path) => !files.has(path));
  for (const [path] of attached)
    if (path !== project.entry && files.get(path) === project.opened.get(path)?.content)
      files.delete(path);
  return {
    ...programOf({ ...project, files }),
    folder: project.folder,
    ...(attached.length > 0 && { attached: Object.fromEntries(attached) }),
    ...(removed.length > 0 && { removed }),
  };
}

async function fetchAll(attached: [path: string, id: string][]): Promise<void> {
  const wanted = attached.filter(([, id]) => !known.has(id));
  if (wanted.length === 0) return;
  const found = await getMany<Uint8Array | undefined>(
    wanted.map(([, id]) => id),
    store(),
  );
  for (const [i, [path, id]] of wanted.entries()) {
    const bytes = found[i];
    const original = bytes && (await originalOf(path, bytes));
    if (original && !known.has(id)) known.set(id, original);
  }
}

/** `missing` names the files that the browser no longer has. */
export async function restore(draft: Draft): Promise<{ project: Project; missing: string[] }> {
  const { attached = {}, removed = [], ...program } = draft;
  // A database that does not open leaves its files missing, and the typed text is still wanted.
  await fetchAll(Object.entries(attached)).catch(() => {});
  const project = projectOf(program);
  const [files, opened] = [new Map(project.files), new Map<string, Original>()];
  const missing = [];
  for (const [path, id] of Object.entries(attached)) {
    const original = known.get(id);
    if (original) opened.set(path, original);
    if (files.has(path) || removed.includes(path)) continue;
    if (original) files.set(path, original.content);
    else missing.push(path);
  }
  return { project: { ...project, files, opened }, missing };
}

/** Forgets the files that no stored draft refers to, since any tab may now delete them. */
export function releaseUnnamed(): void {
  if (known.size === 0) return;
  const stored = everyText().join();
  for (const id of known.keys()) if (!stored.includes(id)) known.delete(id);
}

/** Deletes the files that no stored draft refers to. Those in `deleted` get no grace period. */
export async function sweep(deleted = ""): Promise<void> {
  const stored = everyText().join();
  const isDue = (id: string) =>
    deleted.includes(id) || Number.parseInt(id, 10) < Date.now() - GRACE_MS;
  const unnamed = (await keys<string>(store())).filter((id) => !stored.includes(id) && isDue(id));
  for (const id of unnamed) known.delete(id);
  await delMany(unnamed, store());
}
