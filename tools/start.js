// `npm start`: builds what is out of date, and opens the playground. Arguments go to `graphloop play`.
import { buildProduct } from "./lib/builds.js";
import { run, script } from "./lib/shell.js";

await script(async () => {
  await buildProduct({ quick: true });
  run(process.execPath, ["dist/cli.js", "play", ...process.argv.slice(2)]);
});
