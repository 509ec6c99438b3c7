// Which toolchain is chosen, on machines imitated by a PATH of small scripts.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { which } from "../../tools/lib/shell.js";
import { scratchFolder } from "./helpers.js";

const CMAKE = { cmake: "echo cmake version 3.25.1" };
const emcc = (version) => ({
  emcc: `echo "emcc (Emscripten gcc/clang-like replacement) ${version}"`,
});
const conda = (name) => ({ [name]: 'while [ "$1" != --prefix ]; do shift; done; mkdir -p "$2"' });
const EMSDK = {
  python3: "true",
  git: `for folder; do :; done; mkdir -p "$folder"; ln -s "$PATH/emsdk" "$folder/emsdk"`,
  emsdk: "true",
};

function machine(programs) {
  const home = scratchFolder();
  const [bin, log] = [join(home, "bin"), join(home, "log")];
  mkdirSync(bin);
  for (const name of ["mkdir", "ln"]) symlinkSync(which(name), join(bin, name));
  for (const [name, body] of Object.entries(programs)) {
    writeFileSync(join(bin, name), `#!/bin/sh\necho "${name} $*" >> "${log}"\n${body}\n`, {
      mode: 0o755,
    });
  }
  const code = `import { findToolchain } from "./tools/lib/toolchain.js"; console.log(findToolchain().emcmake)`;
  const env = { PATH: bin, XDG_CACHE_HOME: join(home, "cache") };
  return () => {
    const ran = spawnSync(process.execPath, ["--input-type=module", "-e", code], {
      env,
      encoding: "utf8",
    });
    const emcmake = ran.stdout.trim().split("\n").at(-1).replace(home, "");
    return { emcmake, stderr: ran.stderr, calls: existsSync(log) ? readFileSync(log, "utf8") : "" };
  };
}

test("an emcc on PATH is used if it is new enough", () => {
  expect(machine({ ...CMAKE, ...emcc("4.0.10"), ...conda("micromamba") })().emcmake).toBe(
    "/bin/emcmake",
  );
});

test.each(["micromamba", "mamba", "conda"])("otherwise %s installs one, once", (name) => {
  const find = machine({ ...CMAKE, ...emcc("3.1.6"), ...conda(name) });
  expect(find().emcmake).toMatch(/^\/cache\/graphloop\/toolchain-\w+\/bin\/emcmake$/);
  expect(find().calls.match(/conda-forge emscripten=4\.0\.9/g)).toHaveLength(1);
});

test("otherwise emsdk does, once", () => {
  const find = machine({ ...CMAKE, ...EMSDK });
  expect(find().emcmake).toBe("/cache/graphloop/emsdk-4.0.9/upstream/emscripten/emcmake");
  expect(find().calls.match(/^emsdk .*/gm)).toEqual([
    "emsdk install 4.0.9",
    "emsdk activate 4.0.9",
  ]);
});

test("a bare machine is told what to install", () => {
  expect(machine({})().stderr).toContain("needs git and python3 and CMake 3.25.0 or later");
});
