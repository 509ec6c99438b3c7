// `vite build --app` makes both bundles: the site in dist/site, and the command line in dist.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vite";
import { writeSitePages } from "./tools/lib/site-pages.js";

const inProject = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const core = process.env.GRAPHLOOP_CORE ?? inProject("build/wasm/core.js");

/** Node reads the engine from beside the bundle. For the site, Vite finds it by itself. */
const engineForNode: Plugin = {
  name: "engine-for-node",
  applyToEnvironment: ({ name }) => name === "ssr",
  generateBundle() {
    const source = readFileSync(core.replace(/js$/, "wasm"));
    this.emitFile({ type: "asset", fileName: "core.wasm", source });
  },
};

const markdownPages: Plugin = {
  name: "markdown-pages",
  applyToEnvironment: ({ name }) => name === "client",
  writeBundle: writeSitePages,
};

export default defineConfig({
  root: inProject("web/site"),
  publicDir: inProject("public"),
  base: "./",
  resolve: { alias: { "#core": core } },
  worker: { format: "es" },
  build: { rolldownOptions: { checks: { pluginTimings: false } } },
  plugins: [engineForNode, markdownPages],
  environments: {
    client: {
      build: {
        outDir: inProject("dist/site"),
        emptyOutDir: true,
        chunkSizeWarningLimit: 700,
        rolldownOptions: {
          input: ["index.html", "lesson.ts", "pages.css"].map((file) =>
            inProject(`web/site/${file}`),
          ),
          // The pages that are written from Markdown ask for these by name.
          output: {
            entryFileNames: "assets/[name].js",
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
        emitAssets: true,
        target: "node20",
        rolldownOptions: {
          input: { cli: inProject("web/cli/main.ts"), index: inProject("web/engine/index.ts") },
          output: { chunkFileNames: "chunk-[name].js" },
        },
      },
    },
  },
});
