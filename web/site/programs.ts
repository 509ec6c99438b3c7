// The list of what can be opened: the draft, the projects in this browser, and the examples.
import { projectOf } from "../ui/project.ts";
import { DRAFT, fragmentOf, PROJECTS, readAddress } from "./address.ts";
import { EXAMPLES } from "./examples.ts";
import type { Keeper } from "./keeper.ts";
import { titleOf } from "./saving.ts";
import { Slot, slotsUnder } from "./store.ts";
import { parseDraft, readable } from "./stored.ts";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });

function group(label: string, options: HTMLOptionElement[]): HTMLElement[] {
  const element = Object.assign(document.createElement("optgroup"), { label });
  element.append(...options);
  return options.length > 0 ? [element] : [];
}

export function listPrograms(select: HTMLSelectElement, { slot, unstored }: Keeper): void {
  const names = new Set([...slotsUnder(PROJECTS).map(({ name }) => name), ...unstored.keys()]);
  names.delete(DRAFT);
  const projects = [...names]
    .sort()
    .reverse()
    .map((name) => {
      const draft = readable(parseDraft, new Slot(name).text);
      const project = unstored.get(name) ?? (draft && projectOf(draft));
      const made = WHEN.format(Number.parseInt(name.slice(PROJECTS.length), 10) || 0);
      return new Option(
        `${project ? titleOf(project) : "Damaged"}, ${made}`,
        fragmentOf({ slot: name }),
      );
    });
  const address = slot ? { slot: slot.name } : readAddress();
  const examples = EXAMPLES.map(
    ({ name, title }) => new Option(title, fragmentOf({ example: name })),
  );
  select.replaceChildren(
    new Option("My draft", ""),
    ...group("My projects", projects),
    ...group("Examples", examples),
  );
  const value = fragmentOf(address);
  select.value = value;
  if (select.selectedIndex < 0)
    select.append(new Option("Program in this link", value, true, true));
}
