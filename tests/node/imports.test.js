// The playground's first guess at which of a project's scripts to run.
import { expect, test } from "vitest";
import { likeliestEntry } from "../../web/site/imports.ts";

const TF = "import tensorflow as tf\n";
const GUARD = 'if __name__ == "__main__":\n    main()\n';

test.each([
  ["what imports the rest", { "a.py": TF, "z.py": "import a" }, "z.py"],
  ["what leads to TensorFlow", { "a.py": "import b", "b.py": "", "z.py": TF }, "z.py"],
  [
    "a script over a src layout",
    { "src/p/__init__.py": "", "src/p/net.py": TF, "tools/go/run.py": "from p.net import Net" },
    "tools/go/run.py",
  ],
  [
    "a module that imports from above",
    { "p/net.py": TF, "p/jobs/run.py": "from .. import net" },
    "p/jobs/run.py",
  ],
  [
    "what only a test imports",
    { "setup.py": "import p", "p/net.py": TF, "test_net.py": `${TF}import p.net\n${GUARD}` },
    "p/net.py",
  ],
  [
    "a main that another script borrows from",
    { "net.py": TF, "plot.py": "import train", "train.py": `import net\n${GUARD}` },
    "train.py",
  ],
  ["nothing, among data", { "a.csv": new Uint8Array() }, undefined],
])("it takes %s", (_, files, entry) => {
  expect(likeliestEntry({ files: new Map(Object.entries(files)) })).toBe(entry);
});
