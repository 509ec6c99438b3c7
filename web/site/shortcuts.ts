// The keyboard on a page that has one workbench, whose keys then work wherever the focus is.
import type { Workbench } from "../ui/workbench.ts";

export function giveKeysTo(workbench: Workbench): void {
  addEventListener("keydown", (event) => {
    if (!workbench.hidden && !document.querySelector("dialog[open]")) workbench.shortcut(event);
  });
  const skip = document.createElement("button");
  skip.className = "skip";
  skip.textContent = "Skip to the first fix";
  skip.addEventListener("click", () => workbench.focusResults());
  document.querySelector("body > header")?.prepend(skip);
}
