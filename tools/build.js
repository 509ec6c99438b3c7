// `npm run build [-- --quick]`: builds the engine, the command line and the site into dist/.
import { parseArgs } from "node:util";
import { buildProduct } from "./lib/builds.js";
import { script } from "./lib/shell.js";

await script(async () => {
  await buildProduct(parseArgs({ options: { quick: { type: "boolean" } } }).values);
});
