// The inspector in a worker, so that the page stays responsive over a file of any size.
import { expose } from "comlink";
import { layOut } from "../layout.ts";
import type { Picture } from "../picture.ts";
import { type InspectOptions, inspect } from "./inspect.ts";
import type { SavedReport } from "./report.ts";

export interface Inspected {
  report: SavedReport;
  pictures: Picture[];
}

const inspector = {
  async inspect(
    [file, later]: [File, File?],
    steps: InspectOptions["steps"],
    onProgress: InspectOptions["onProgress"],
  ): Promise<Inspected> {
    const pictures: Picture[] = [];
    const onPicture = (drawn: Picture[]) => pictures.push(...drawn);
    return { report: await inspect(file, { later, steps, onProgress, onPicture }), pictures };
  },
  layOut,
};

export type WorkerInspector = typeof inspector;
expose(inspector);
