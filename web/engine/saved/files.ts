// What the names of TensorFlow's files tell: which of them hold a graph, and of which step.

interface Listed {
  path: string;
  size: number;
}

const MODEL = /(^|\/)saved_model\.pb(txt)?$/;
const EVENTS = /tfevents(?![^/]*\.(py|ipynb)$)\.[^/]*$|\.tfevents$/;

export const isSavedGraph = (path: string): boolean =>
  /\.(pb|pbtxt|meta)$/i.test(path) || EVENTS.test(path);

/** As in "model.ckpt-15000.meta". */
export function stepOf(path: string): number | undefined {
  const digits = path.match(/-(\d{1,15})\.(meta|pb|pbtxt)$/)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/**
 * What to open of a folder: its SavedModel, or its first and last checkpoints, or else its largest
 * graph or event file.
 */
export function graphsAmong<T extends Listed>(files: T[]): T[] {
  const graphs = files.filter(({ path }) => isSavedGraph(path)).sort((a, b) => b.size - a.size);
  const model = graphs.find(({ path }) => MODEL.test(path));
  if (model) return [model];
  const metas = graphs.filter(({ path }) => path.endsWith(".meta"));
  const stemOf = ({ path }: Listed) => path.replace(/-\d+\.meta$/, "-");
  const [largest] = metas;
  if (!largest) return graphs.slice(0, 1);
  return metas
    .filter((meta) => stemOf(meta) === stemOf(largest))
    .sort((a, b) => (stepOf(a.path) ?? 0) - (stepOf(b.path) ?? 0))
    .filter((_, i, all) => i === 0 || i === all.length - 1);
}
