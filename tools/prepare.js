// npm's `prepare`: builds the release for `npm pack`, `npm publish` and an install from git.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildProduct } from "./lib/builds.js";
import { ROOT, script } from "./lib/shell.js";

const { npm_command: command = "", npm_config_local_prefix: project = "" } = process.env;
// npm also calls this after installing the checkout's own packages. From git it does that first,
// and then calls this again for the project that asked.
const onlyInstalledPackages =
  ["install", "ci", "update"].includes(command) &&
  resolve(project) === resolve(ROOT) &&
  process.env.npm_config_global !== "true";

await script(async () => {
  // npm 10 packs with `prepare` even under --ignore-scripts.
  if (onlyInstalledPackages || process.env.npm_config_ignore_scripts === "true") return;
  await buildProduct({ install: !existsSync(join(ROOT, "node_modules", "vite")) });
});
