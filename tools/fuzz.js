// `npm run fuzz [-- TARGET... --minutes N]`: builds the libFuzzer targets under the sanitizers, and
// runs each in turn. The corpus and any input that fails are kept in build/fuzz-runs.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildFuzzers } from "./lib/builds.js";
import { ROOT, requireKnown, run, SetupError, script, step } from "./lib/shell.js";

/**
 * The files that each target starts from, and its longest input in bytes.
 * @type {Record<string, { seeds: string[], longest: number }>}
 */
const TARGETS = {
  program: { seeds: ["tests/conformance"], longest: 3072 },
  pasted: { seeds: ["tests/fixes"], longest: 400 },
  record: { seeds: ["tests/records"], longest: 65536 },
  fixer: { seeds: ["tests/fixes"], longest: 1024 },
  saved: { seeds: ["tests/saved"], longest: 8192 },
};

const FLAGS = [
  // Each batch is a process of its own, so that a crash does not end the search.
  ...["-fork=1", "-ignore_crashes=1", "-keep_seed=1"],
  ...["-timeout=60", "-rss_limit_mb=3072", "-entropic_scale_per_exec_time=1"],
];
const ASAN_OPTIONS = "detect_stack_use_after_return=0:malloc_context_size=4";

/**
 * @param {string} corpus
 * @param {string[]} folders
 * @returns {void}
 */
function sow(corpus, folders) {
  mkdirSync(corpus, { recursive: true });
  for (const folder of folders) {
    for (const path of readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })) {
      const seed = join(corpus, path.replaceAll("/", "-"));
      if (/\.(pb|pbtxt|meta)$|tfevents/.test(path)) copyFileSync(join(ROOT, folder, path), seed);
      if (path.endsWith(".graphloop")) {
        const [part = ""] = readFileSync(join(ROOT, folder, path), "utf8").split("\n");
        writeFileSync(join(corpus, path), JSON.stringify(JSON.parse(part).profile));
      }
      if (!/\.tf[12]\.py$/.test(path)) continue;
      // Short loops show the same growth, and leave more time for other inputs.
      const source = readFileSync(join(ROOT, folder, path), "utf8");
      const shortened = source.replace(/(?<=range\()[\d_]{3,}/g, "24");
      writeFileSync(seed, shortened);
    }
  }
}

await script(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { minutes: { type: "string", default: "15" } },
  });
  requireKnown(positionals, TARGETS, "target");
  if (!(Number(values.minutes) > 0)) throw new SetupError("--minutes takes a number above 0.");
  const built = await step("Fuzzers", buildFuzzers);
  const failures = join(ROOT, "build", "fuzz-runs", "failures");
  mkdirSync(failures, { recursive: true });
  for (const [name, { seeds, longest }] of Object.entries(TARGETS)) {
    if (positionals.length > 0 && !positionals.includes(name)) continue;
    const corpus = join(ROOT, "build", "fuzz-runs", name);
    if (!existsSync(corpus)) sow(corpus, seeds);
    const time = `-max_total_time=${Math.ceil(Number(values.minutes) * 60)}`;
    const args = [
      ...FLAGS,
      time,
      `-max_len=${longest}`,
      `-artifact_prefix=${failures}/${name}-`,
      corpus,
    ];
    await step(name, () => run(join(built, `fuzz_${name}`), args, { ASAN_OPTIONS }));
  }
  const failed = readdirSync(failures).filter((file) => !file.includes("slow-unit"));
  if (failed.length > 0) {
    throw new SetupError(
      `${failed.length} inputs in ${failures} failed. To see why, give one to ${built}/fuzz_TARGET.`,
    );
  }
});
