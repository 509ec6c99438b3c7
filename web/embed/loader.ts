// <graphloop-playground>: all that a page loads up front. It keeps the room that the playground
// will take, shows the code block there meanwhile, and fetches the rest when it scrolls into view.
import type { Report } from "../engine/report.ts";
import type { Embedded } from "./embedded.ts";
import { readMarkup } from "./markup.ts";

/** In pixels, as the workbench's styles have them: the toolbar, status line, padding and border. */
const CHROME = 104;
const LINE = 22;
const TABS = 36;

/** The workbench has no width of its own, so the host takes all there is, also as a flex item. */
const STYLES = `
:host { display: block; box-sizing: border-box; margin: 1em 0; contain: layout paint; }
:host { width: 100%; width: -moz-available; width: -webkit-fill-available; width: stretch; }
:host([hidden]) { display: none; }
div { box-sizing: border-box; height: 100%; overflow: auto; }
div:has(slot) { padding: 16px; border: 1px solid #8884; border-radius: 10px; }`;

function sheetOf(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

class Playground extends HTMLElement {
  static observedAttributes = [
    "panels",
    "mode",
    "backend",
    "theme",
    "readonly",
    "autorun",
    "playground",
  ];

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #box = this.#root.appendChild(document.createElement("div"));
  readonly #sight = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#load().catch(() => {}),
    { rootMargin: "200px" },
  );
  readonly #note = document.createElement("p");
  #loading: Promise<Embedded> | undefined;
  #embedded: Embedded | undefined;

  constructor() {
    super();
    this.#box.append(document.createElement("slot"));
  }

  /** The text in the editor, without the set-up code. */
  get source(): string {
    return this.#embedded?.source ?? readMarkup(this).source;
  }

  /** Resolves with the report, or with nothing if a newer run took over or the engine failed. */
  async run(): Promise<Report | undefined> {
    return (await this.#load()).workbench.run();
  }

  stop(): void {
    this.#embedded?.workbench.stop();
  }

  reset(): void {
    this.#embedded?.reset();
  }

  connectedCallback(): void {
    // While the page is being parsed, the element is connected before its children are.
    if (document.readyState === "loading") {
      document.addEventListener("DOMContentLoaded", () => this.connectedCallback());
    } else if (this.isConnected && !this.#loading) {
      this.#root.adoptedStyleSheets = [sheetOf(STYLES + this.#size())];
      this.#sight.observe(this);
    }
  }

  disconnectedCallback(): void {
    this.#sight.disconnect();
  }

  attributeChangedCallback(): void {
    this.#embedded?.configure();
  }

  /** The height is settled here, once, so that nothing which happens later moves the page. */
  #size(): string {
    const panels = this.getAttribute("panels")?.trim();
    const panel = panels === "" ? 0 : panels === "output" ? 140 : 320;
    const lines = this.hasAttribute("src") ? 12 : readMarkup(this).source.split("\n").length + 1;
    const height = CHROME + LINE * Math.min(20, Math.max(5, lines)) + (panel && panel + TABS);
    return `:host { height: ${height}px; } div { --panel-height: ${panel}px; }`;
  }

  #say(role: "status" | "alert", textContent: string): void {
    this.#box.prepend(Object.assign(this.#note, { role, textContent }));
  }

  #load(): Promise<Embedded> {
    this.#sight.disconnect();
    if (!this.#loading && this.hasAttribute("src")) this.#say("status", "Loading the program…");
    this.#loading ??= import("./embedded.ts")
      .then(({ embed }) => embed(this, readMarkup(this), import.meta.url))
      .then(
        (embedded) => {
          this.#embedded = embedded;
          this.#box.replaceChildren(embedded);
          return embedded;
        },
        (failure: Error) => {
          this.#say("alert", `The playground could not be loaded: ${failure.message}`);
          throw failure;
        },
      );
    return this.#loading;
  }
}

if (!customElements.get("graphloop-playground"))
  customElements.define("graphloop-playground", Playground);
