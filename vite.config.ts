// `vite build --app` makes both bundles: the site in dist/site, and the library and the
// command line in dist.
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vite";
import { writeLessons } from "./tools/lib/lesson-pages.js";
import { writeManual } from "./tools/lib/manual-pages.js";
import { lazyBuiltins, notices, sharedEngine } from "./tools/lib/package-plugins.js";
import { PACK_LIST, writePacks } from "./tools/lib/packs.js";
import { probeFile } from "./tools/lib/probe.js";

const inProject = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const core = process.env.GRAPHLOOP_CORE ?? inProject("build/wasm/core.js");

const SITE_ENTRIES = [
  "site/index.html",
  "site/embed.html",
  "site/lesson.ts",
  "site/search.ts",
  "site/pages.css",
  "embed/loader.ts",
];
const FIXED_NAMES: Record<string, string> = {
  loader: "embed.js",
  lesson: "assets/lesson.js",
  search: "assets/search.js",
};

const pythonPacks: Plugin = { name: "python-packs", config: writePacks };

const markdownPages: Plugin = {
  name: "markdown-pages",
  applyToEnvironment: ({ name }) => name === "client",
  writeBundle() {
    writeLessons();
    writeManual();
  },
};

/** Vite's helper for `import()` is a file of its own, which would double the wait for the loader. */
const loaderInOneFile: Plugin = {
  name: "loader-in-one-file",
  enforce: "pre",
  resolveId: (id, importer) =>
    id.includes("vite/preload-helper") && importer?.endsWith("/loader.ts")
      ? "\0plain-import"
      : null,
  load: (id) => (id === "\0plain-import" ? "export const __vitePreload = (load) => load();" : null),
};

export default defineConfig({
  root: inProject("web/site"),
  publicDir: inProject("public"),
  base: "./",
  // The notices are gathered over both bundles.
  builder: { sharedConfigBuild: true },
  resolve: {
    alias: {
      "#core": core,
      "#built": dirname(core),
      "#packs": PACK_LIST,
      "#inspector": inProject("build/wasm/inspector.js"),
    },
  },
  worker: { format: "es", plugins: () => [notices()] },
  build: {
    // A pack in a script would be downloaded whether or not it is needed.
    assetsInlineLimit: (file) => (file.endsWith(".bin") ? false : undefined),
    // Browsers that have `light-dark()`. Its stand-in for older ones has no value in others' pages.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    rolldownOptions: { checks: { pluginTimings: false } },
  },
  plugins: [
    pythonPacks,
    sharedEngine,
    lazyBuiltins,
    markdownPages,
    probeFile,
    loaderInOneFile,
    notices(),
  ],
  environments: {
    client: {
      build: {
        outDir: inProject("dist/site"),
        emptyOutDir: true,
        chunkSizeWarningLimit: 700,
        // Preloading would add elements to the head of an embed's page.
        modulePreload: false,
        rolldownOptions: {
          input: SITE_ENTRIES.map((file) => inProject(`web/${file}`)),
          // Other people's pages, and ours that are written from Markdown, ask for these by name.
          output: {
            // Each would be a file of a few hundred bytes, which every page with results loads.
            codeSplitting: {
              groups: [
                { name: "common", test: /node_modules.@?lit|engine.(summary|units)|after-paint/ },
              ],
            },
            entryFileNames: ({ name }) => FIXED_NAMES[name] ?? "assets/[name]-[hash].js",
            assetFileNames: ({ names }) =>
              names.includes("pages.css") ? "assets/pages.css" : "assets/[name]-[hash][extname]",
          },
        },
      },
    },
    ssr: {
      resolve: { noExternal: true },
      build: {
        outDir: inProject("dist"),
        emptyOutDir: false,
        copyPublicDir: false,
        target: "node20",
        rolldownOptions: {
          input: {
            cli: inProject("web/cli/main.ts"),
            "cli-worker": inProject("web/cli/worker.ts"),
            index: inProject("web/engine/library.ts"),
            "markdown-it": inProject("web/embed/markdown-it.ts"),
          },
          output: { chunkFileNames: "chunk-[name].js" },
        },
      },
    },
  },
});
