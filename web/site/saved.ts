// Saved graphs that are opened in the playground. They are shown in place of the program, which
// stays as it is, and they are neither read whole nor stored.
import { graphsAmong, isSavedGraph } from "../engine/saved/files.ts";
import type { Project } from "../ui/project.ts";
import { find } from "./dom.ts";
import type { Chosen } from "./picking.ts";

/** None if there are scripts or records among them, or the open program names one: they are then its data. */
export function savedAmong(chosen: Chosen[], { files }: Project): File[] {
  const isNamed = ({ name }: File) =>
    [...files.values()].some((text) => typeof text === "string" && text.includes(name));
  if (chosen.some(([path]) => /\.(py|ipynb|graphloop)$/i.test(path))) return [];
  const graphs = chosen.filter(([path]) => isSavedGraph(path));
  if (graphs.some(([, file]) => isNamed(file))) return [];
  const isPair = chosen.length === 2 && graphs.every(([path]) => !path.includes("/"));
  // A graph only grows, so of two files the smaller is the earlier.
  if (isPair) return graphs.map(([, file]) => file).sort((a, b) => a.size - b.size);
  const listed = graphs.map(([path, file]) => ({ path, size: file.size, file }));
  return graphsAmong(listed).map(({ file }) => file);
}

export function closeSaved(): void {
  document.querySelector("graphloop-saved")?.remove();
  find("graphloop-workbench").hidden = false;
}

export async function showSaved(files: [File, File?]): Promise<void> {
  const { SavedGraph } = await import("../ui/saved/saved.ts");
  closeSaved();
  const view = new SavedGraph();
  const button = (textContent: string, onclick: () => void) =>
    view.appendChild(Object.assign(document.createElement("button"), { textContent, onclick }));
  button("Open…", () => find("#picker").click());
  const close = button("Close", () => {
    closeSaved();
    find('[data-picks="picker"]').focus();
  });
  find("graphloop-workbench").hidden = true;
  find("main").append(view);
  view.open(files);
  await view.updateComplete;
  close.focus();
}
