// What the playground's address says is open. With no fragment it is the draft.
import { isLink, unescaped } from "../ui/link.ts";

export const DRAFT = "draft";
export const PROJECTS = "project.";
const LAST_OPEN = "graphloop.open";

export interface Address {
  /** The slot in this browser's store. If it exists, it is opened in preference to the link. */
  slot?: string;
  /** A share link's fragment, which is how the address opens in any other browser. */
  link?: string;
  example?: string;
}

export function readAddress(): Address {
  const fragment = unescaped(location.hash.slice(1));
  if (!fragment) return { slot: DRAFT };
  const id = fragment.match(/(?:^|&)project=([\w-]+)/)?.[1];
  const link = isLink(fragment) ? fragment.split("&")[0] : undefined;
  if (id || link) return { slot: id && PROJECTS + id, link };
  return { example: fragment.replace(/^example=/, "") };
}

export function fragmentOf({ slot, link, example }: Address): string {
  const project = slot?.startsWith(PROJECTS) && `project=${slot.slice(PROJECTS.length)}`;
  return [link, project, example && `example=${example}`].filter(Boolean).join("&");
}

/** Notes what this tab has open, for `resumeAddress`. */
export function noteAddress(): void {
  try {
    sessionStorage.setItem(LAST_OPEN, location.hash);
  } catch {
    // With storage turned off, the Back button still leads to it.
  }
}

export function writeAddress(address: Address): void {
  const url = new URL(location.href);
  url.hash = fragmentOf(address);
  if (url.href !== location.href) history.replaceState(null, "", url);
  noteAddress();
}

/** A link from a lesson or the manual leads back to what this tab had open, and not to the draft. */
export function resumeAddress(): void {
  const [entry] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const isFromSite = document.referrer.startsWith(new URL(".", location.href).href);
  if (location.hash || entry?.type !== "navigate" || !isFromSite) return;
  try {
    history.replaceState(null, "", sessionStorage.getItem(LAST_OPEN) || undefined);
  } catch {
    // With storage turned off, the draft opens.
  }
}
