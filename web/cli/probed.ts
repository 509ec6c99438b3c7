// Has every Python that a command starts load the probe, by way of `sitecustomize`.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";

const PROBE = "graphloop_probe.py";

/** It runs on any Python, and then lets the user's own `sitecustomize` take its place. */
const SITECUSTOMIZE = `import os
import sys

sys.path[:] = [path for path in sys.path if path != os.path.dirname(__file__)]
if sys.version_info >= (3, 7):
    sys.path.insert(0, os.path.dirname(__file__))
    import graphloop_probe
    del sys.path[0]
ours = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = ours
`;

export interface Probing {
  record: string;
  /** Where the job starts, from which the record names its files. */
  folder: string;
  /** Installed packages that count as the user's code, with commas between. */
  include?: string;
  /** In seconds since 1970. */
  stopAt?: number;
}

/** Calls `start` with the environment for a command, which holds until that is done. */
export async function withProbe<T>(
  { record, folder, include, stopAt }: Probing,
  start: (environment: NodeJS.ProcessEnv) => Promise<T>,
): Promise<T> {
  const home = fs.mkdtempSync(join(tmpdir(), "graphloop-"));
  try {
    fs.copyFileSync(new URL(`site/${PROBE}`, import.meta.url), join(home, PROBE));
    fs.writeFileSync(join(home, "sitecustomize.py"), SITECUSTOMIZE);
    return await start({
      ...process.env,
      PYTHONPATH: [home, process.env.PYTHONPATH].filter(Boolean).join(delimiter),
      GRAPHLOOP_RECORD: resolve(record),
      GRAPHLOOP_FOLDER: resolve(folder),
      ...(include && { GRAPHLOOP_INCLUDE: include }),
      ...(stopAt && { GRAPHLOOP_STOP_AT: String(stopAt) }),
    });
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
}
