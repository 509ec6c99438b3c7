// An embed's attributes, checked. A value that is not known gets its default, and is reported.
import { PANELS, type Panel } from "../ui/panels/tabs.ts";
import type { BackendChoice, ModeChoice } from "../ui/panels/toolbar.ts";

export interface Attributes {
  tf: ModeChoice;
  backend: BackendChoice;
  panels: Panel[];
  /** A value of CSS's `color-scheme`. */
  scheme: string;
  readOnly: boolean;
  autorun: boolean;
  problems: string[];
}

const MODES = { auto: "auto", tf1: "1", tf2: "2" } as const;
const BACKENDS = { auto: "auto", eigen: "eigen", wasm: "wasm", webgpu: "webgpu" } as const;
const THEMES = { page: "inherit", system: "light dark", light: "light", dark: "dark" };

export function readAttributes(host: Element): Attributes {
  const problems: string[] = [];
  const isKnown = (name: string, value: string, known: object) => {
    if (Object.hasOwn(known, value)) return true;
    problems.push(`In ${name}, "${value}" is not one of ${Object.keys(known).join(", ")}.`);
    return false;
  };
  const pick = <T>(name: string, known: Record<string, T>): T | undefined => {
    const value = host.getAttribute(name);
    return value !== null && isKnown(name, value, known) ? known[value] : undefined;
  };
  const panels = host.getAttribute("panels")?.split(/[\s,]+/) ?? Object.keys(PANELS);
  return {
    tf: pick("mode", MODES) ?? "auto",
    backend: pick("backend", BACKENDS) ?? "auto",
    panels: [...new Set(panels)].filter(
      (name): name is Panel => name !== "" && isKnown("panels", name, PANELS),
    ),
    scheme: pick("theme", THEMES) ?? THEMES.page,
    readOnly: host.hasAttribute("readonly"),
    autorun: host.hasAttribute("autorun"),
    problems,
  };
}
