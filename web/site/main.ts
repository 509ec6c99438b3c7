// The playground's page: it gives each button and event to the part whose job that is.
import "../ui/workbench.ts";
import type { Workbench } from "../ui/workbench.ts";
import { DRAFT, resumeAddress } from "./address.ts";
import { sweep } from "./attachments.ts";
import { find } from "./dom.ts";
import { showHistory } from "./history.ts";
import { Keeper } from "./keeper.ts";
import { tell } from "./notice.ts";
import { openFiles } from "./opening.ts";
import { type Chosen, listDropped, listPicked, readChosen } from "./picking.ts";
import { listPrograms } from "./programs.ts";
import { projectOfRecord, recordedReport } from "./records.ts";
import { closeSaved, savedAmong, showSaved } from "./saved.ts";
import { changedPaths, downloadPatch, downloadProject } from "./saving.ts";
import { share } from "./share.ts";
import { giveKeysTo } from "./shortcuts.ts";
import { onOthersWrite } from "./store.ts";

const workbench = find<Workbench>("graphloop-workbench");
const programs = find<HTMLSelectElement>("#programs");
workbench.substitute = recordedReport;
const keeper = new Keeper(workbench, showState);

function showState(): void {
  listPrograms(programs, keeper);
  find("#patch").hidden = changedPaths(workbench.project).length === 0;
}

const complain = ({ message }: Error): void => tell("action", message);

function refuse({ message }: Error): never {
  throw new Error(`That cannot be opened: ${message}`);
}

async function open(listing: Promise<Chosen[]>, mustJoin = false): Promise<void> {
  const chosen = await listing.catch(refuse);
  const [saved, later] = mustJoin ? [] : savedAmong(chosen, workbench.project);
  tell("action", "");
  if (saved) return showSaved([saved, later]).catch(refuse);
  const picked = await readChosen(chosen).catch(refuse);
  closeSaved();
  const recorded = await projectOfRecord(picked.files).catch(refuse);
  if (recorded) return keeper.adopt(recorded);
  const { project, isNew, notes } = openFiles(picked, workbench.project, mustJoin);
  tell("action", notes.slice(-3).join(" "));
  await (isNew ? keeper.adopt(project) : keeper.revise(project));
}

for (const button of document.querySelectorAll<HTMLElement>("[data-picks]")) {
  const picker = find<HTMLInputElement>(`#${button.dataset.picks}`);
  button.addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    const files = [...(picker.files ?? [])];
    picker.value = "";
    if (files.length > 0) open(listPicked(files), picker.id === "adder").catch(complain);
  });
}
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") open(listDropped(event.dataTransfer)).catch(complain);
  });
}
find("#save").addEventListener("click", () => downloadProject(workbench.project).catch(complain));
find("#patch").addEventListener("click", () => downloadPatch(workbench.project));
find("#share").addEventListener("click", () => share(workbench.project));
find("#history").addEventListener("click", () => {
  const { slot } = keeper;
  tell("tabs", "");
  showHistory(slot, {
    restore: (text) => keeper.restore(text),
    clear: slot && slot.name !== DRAFT ? () => keeper.clear() : undefined,
  });
});
programs.addEventListener("change", () => {
  location.hash = programs.value;
});
workbench.addEventListener("edit", () => {
  tell("action", "");
  keeper.keep();
});
addEventListener("hashchange", closeSaved);
addEventListener("hashchange", () => keeper.openAddress());
addEventListener("beforeunload", (event) => keeper.wouldLoseWork && event.preventDefault());
onOthersWrite(() => keeper.follow().then(showState));
giveKeysTo(workbench);

resumeAddress();
await keeper.openAddress();
// Where there is no database, there is nothing in it to delete.
sweep().catch(() => {});
