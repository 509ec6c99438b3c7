// `<graphloop-saved>`: a graph that TensorFlow saved, with its findings, its tables and its picture.
// `open` takes the files. It fires `inspected` with the report, and its slot is for buttons.
import { proxy, type Remote, wrap } from "comlink";
import { html, LitElement, nothing, type TemplateResult, unsafeCSS } from "lit";
import type { Inspected, WorkerInspector } from "../../engine/saved/worker.ts";
import InspectorWorker from "../../engine/saved/worker.ts?worker";
import { formatBytes, plural } from "../../engine/units.ts";
import type { GraphView } from "../graph/graph-view.ts";
// Every page has this already. Without it, what the two share would become more files for an embed.
import "../workbench.ts";
import { savedCards } from "./cards.ts";
import styles from "./saved.css?inline";

export class SavedGraph extends LitElement {
  static override styles = unsafeCSS(styles);
  static override properties = { inspected: { state: true }, status: { state: true } };

  declare private inspected: Inspected | undefined;
  declare private status: { text: string; part?: number } | undefined;

  #files: [File, File?] | undefined;
  #worker: Worker | undefined;
  #inspector: Remote<WorkerInspector> | undefined;

  /** Of two files, the earlier comes first, unless their names end in their steps. */
  async open(files: [File, File?], steps?: [number, number]): Promise<void> {
    this.#worker?.terminate();
    const worker = new InspectorWorker();
    this.#worker = worker;
    this.#inspector = wrap(worker);
    this.#files = files;
    this.inspected = undefined;
    this.status = { text: "Reading…", part: 0 };
    const fail = (reason: string) => {
      this.status = { text: `That could not be read: ${reason}` };
    };
    worker.onerror = ({ message }) => fail(message || "the inspector could not be loaded.");
    const onProgress = ({ file, bytes, nodes }: { file: string; bytes: number; nodes: number }) => {
      if (this.#worker !== worker || this.inspected) return;
      const size = files.find((each) => each?.name === file)?.size ?? bytes;
      const text = `Reading ${file}: ${formatBytes(bytes)}, ${plural(nodes, "node")}`;
      this.status = { text, part: bytes / size };
    };
    try {
      [this.inspected] = await Promise.all([
        this.#inspector.inspect(files, steps, proxy(onProgress)),
        import("../graph/graphs.ts"),
      ]);
      this.dispatchEvent(
        new CustomEvent("inspected", { bubbles: true, detail: this.inspected.report }),
      );
    } catch (failure) {
      fail((failure as Error).message);
    }
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#worker?.terminate();
  }

  override render(): TemplateResult {
    const { inspected, status } = this;
    const names = this.#files?.flatMap((file) => file?.name ?? []).join(" and ");
    return html`<header><h2>${names}</h2><slot></slot></header>
      ${
        inspected
          ? this.#results(inspected)
          : html`<p class="status" role=${status?.part === undefined ? "alert" : "status"}>
              ${status?.part === undefined ? nothing : html`<progress aria-label="Read so far" .value=${status.part}></progress>`}
              ${status?.text}
            </p>`
      }`;
  }

  readonly #arrange: GraphView["arrange"] = (picture, open) =>
    this.#inspector?.layOut(picture, open) ?? Promise.reject();

  #results({ report, pictures }: Inspected): TemplateResult {
    const setSteps = (steps: [number, number]) => this.#files && this.open(this.#files, steps);
    const isTooLarge = pictures.length === 0 && (report.graphs[0]?.nodes ?? 0) > 0;
    return html`<div class="panes">
      <div class="cards" tabindex="0" role="region" aria-label="What the file holds">
        ${savedCards(report, setSteps)}
        ${isTooLarge ? html`<p class="detail">The graph is too large to draw.</p>` : nothing}
      </div>
      ${pictures.length > 0 ? html`<graphloop-graphs .pictures=${pictures} .file=${report.file} .arrange=${this.#arrange}></graphloop-graphs>` : nothing}
    </div>`;
  }
}

customElements.define("graphloop-saved", SavedGraph);

declare global {
  interface HTMLElementTagNameMap {
    "graphloop-saved": SavedGraph;
  }
}
