// `npm run manual`: writes the pages of the manual that come from the code. A test fails when
// they are stale.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildProduct } from "./lib/builds.js";
import { generatedPages } from "./lib/generated-pages.js";
import { ROOT, script } from "./lib/shell.js";

await script(async () => {
  await buildProduct();
  for (const [path, text] of Object.entries(await generatedPages())) {
    writeFileSync(join(ROOT, path), text);
  }
  // The site quotes what was just written.
  await buildProduct();
});
