// A stranger's program reads only its own folder, and its text stays text.
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportGraph, run } from "../../dist/index.js";
import { CHAIN, graphloop, scratchFolder } from "./helpers.js";

const ESCAPES = "\x1b]0;title\x07\x9b2J\u202e";
const NAME = `a${ESCAPES}\n::error::x ##[error] [b](c) {0}.py`;
/** Its source, its output, its error and the line of its finding all hold escapes. */
const NOISY = `${CHAIN.replace("é", `${ESCAPES} ##[error]`)}import sys
text = ${JSON.stringify(`${ESCAPES}\n  ::add-mask::x`)}
print(text, file=sys.stderr)
raise ValueError(text)
`;
const UNSAFE = /[^\P{Cc}\n]|\u202e|##\[/u;

test("a program reads only under its folder, and writes only to memory", () => {
  const cwd = scratchFolder({ "app/data.txt": "data", "app2/secret.py": "print('secret')" });
  const outside = join(cwd, "app2/secret.py");
  const paths = ["../app2/secret.py", outside, "link.py", "up/secret.py", "up/../app2/secret.py"];
  symlinkSync(outside, join(cwd, "app/link.py"));
  symlinkSync("../app2", join(cwd, "app/up"));
  symlinkSync("data.txt", join(cwd, "app/alias.txt"));
  const input = `import glob, os, shutil, sys
open("new.txt", "w").write("new"); open("../out.txt", "w").write("x")
print(open("new.txt").read(), open("alias.txt").read(), os.environ.get("PATH"))
os.remove("data.txt")
for path in ${JSON.stringify(paths)}:
    assert not os.path.exists(path) and not glob.glob(path), path
    for read in [open, np.loadtxt, lambda p: shutil.copy(p, "copy"), tf.io.gfile.GFile]:
        try: print(read(path).read())
        except (OSError, tf.errors.NotFoundError): pass
sys.path += ["../app2", "up"]
for name in ["link", "secret", "up.secret"]:
    try: __import__(name)
    except ImportError: print("refused")
`;
  const { stdout } = graphloop(["run", "-"], { input, cwd: join(cwd, "app") });
  expect(stdout).toBe(`new data None\n${"refused\n".repeat(3)}`);
  expect(readdirSync(join(cwd, "app"))).toEqual(["alias.txt", "data.txt", "link.py", "up"]);
  expect(existsSync(join(cwd, "out.txt"))).toBe(false);
});

/** A project in a hidden folder, with secrets, and links to them and from a hidden name. */
function projectWithSecrets(files) {
  const secrets = [".env", ".git/config", ".hidden/keys.py", "data/.token"];
  const all = { ...Object.fromEntries(secrets.map((path) => [path, "KEY=hunter2 ("])), ...files };
  const inside = Object.entries(all).map(([path, text]) => [`.cache/app/${path}`, text]);
  const cwd = join(scratchFolder(Object.fromEntries(inside)), ".cache/app");
  symlinkSync(".env", join(cwd, "env.py"));
  symlinkSync(".hidden", join(cwd, "shown"));
  symlinkSync("data", join(cwd, ".data"));
  return cwd;
}

test("a program can neither read nor list what is hidden", () => {
  const paths = `.env ./.env data/../.env ../app/.env .git .git/config data/.token env.py shown
    shown/keys.py .data/rows.txt`.split(/\s+/);
  const cwd = projectWithSecrets({
    "data/rows.txt": "rows",
    "main.py": `import glob, os
print(sorted(os.listdir(".")), os.listdir("data"), glob.glob(".*"), open("data/rows.txt").read())
for path in ${JSON.stringify(paths)}:
    assert not os.path.exists(path), path
    for read in [lambda p: open(p).read(), os.listdir]:
        try: print(read(path))
        except OSError: pass
for name in ["env", "shown.keys"]:
    try: __import__(name)
    except ImportError: print("refused")
`,
  });
  for (const command of [["run"], ["check"], ["fix"], ["export", "-o", "../a.pb"]]) {
    expect(JSON.parse(graphloop([...command, "main.py", "--json"], { cwd }).stdout).stdout).toBe(
      "['data', 'main.py'] ['rows.txt'] [] rows\nrefused\nrefused\n",
    );
  }
});

test("a link to a hidden file is not taken for a program", () => {
  const cwd = projectWithSecrets({ "main.py": "import tensorflow" });
  const { files } = JSON.parse(graphloop(["check", ".", "--json"], { cwd }).stdout);
  expect(files.map(({ file }) => file)).toEqual(["main.py"]);
  expect(graphloop(["check", "env.py"], { cwd })).toMatchObject({
    status: 2,
    stderr: "error: cannot read env.py: it is a link to a hidden file or into a hidden folder\n",
  });
});

test.each(["socket", "subprocess", "urllib.request", "ctypes", "js"])(
  "there is no %s to import",
  async (name) => expect((await run(`import ${name}`)).error.type).toBe("ModuleNotFoundError"),
);

test("a folder's links are not followed out of it", () => {
  const cwd = scratchFolder({ "app/own.py": "import tensorflow", "theirs.py": CHAIN });
  symlinkSync("../theirs.py", join(cwd, "app/link.py"));
  symlinkSync("nowhere.py", join(cwd, "app/dangling.py"));
  const { files } = JSON.parse(graphloop(["fix", "--write", "--json", "app"], { cwd }).stdout);
  expect(files.map(({ file }) => file)).toEqual(["app/own.py"]);
  expect(readFileSync(join(cwd, "theirs.py"), "utf8")).toBe(CHAIN);
});

test("a program's text drives neither a terminal nor a CI runner", () => {
  const cwd = scratchFolder({ [NAME]: NOISY });
  const env = { ...process.env, NO_COLOR: "1", GITHUB_ACTIONS: "true" };
  const shown = (...args) => {
    const { stdout, stderr } = graphloop([...args, NAME], { cwd, env });
    expect(stdout + stderr).not.toMatch(UNSAFE);
    expect(stderr).not.toMatch(/^\s*::/m);
    return stdout;
  };
  shown("run");
  expect(shown("check")).not.toMatch(/^\s*::/m);
  expect(shown("check", "--format", "github")).toMatch(
    /^(::(warning|notice) file=[^:\n]+::[^\n]+\n)+$/,
  );
  expect(JSON.parse(shown("run", "--json")).file).toBe(NAME);
  const [{ results }] = JSON.parse(shown("check", "--format", "sarif")).runs;
  const { uri } = results[0].locations[0].physicalLocation.artifactLocation;
  expect([uri, decodeURIComponent(uri)]).toEqual([expect.not.stringMatching(/[\s:#]/), NAME]);
});

test("SARIF spells out what would be a link or a placeholder", () => {
  const input = "import tensorflow\nraise type('[x](y){0}', (Exception,), {})()";
  const { runs } = JSON.parse(graphloop(["check", "-", "--format", "sarif"], { input }).stdout);
  const [{ message }] = runs[0].invocations[0].toolExecutionNotifications;
  expect(message.text).toContain("\\[x\\](y){{0}}");
});

test("a name stays text in SVG", async () => {
  const { svg } = await exportGraph(
    `def f(x): return x + 1
f.__name__ = '<a href="x">&\\x01'
tf.function(f)(tf.constant(1))`,
    { format: "svg" },
  );
  expect(svg).toContain("&#60;a href=&#34;x&#34;&#62;&#38;\uFFFD");
  expect(svg).not.toContain("<a ");
});
