// <graphloop-splitter>: a line between two panes that can be dragged, or moved with the arrow keys.
// It sets the custom property that its `sets` attribute names, on its parent, as a percentage.

const LEAST = 15;
const MOST = 85;
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -3,
  ArrowUp: -3,
  ArrowRight: 3,
  ArrowDown: 3,
};

class Splitter extends HTMLElement {
  constructor() {
    super();
    this.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      this.setPointerCapture(event.pointerId);
    });
    this.addEventListener("pointermove", (event) => {
      if (this.hasPointerCapture(event.pointerId)) this.#moveTo(this.#shareAt(event));
    });
    // The page's styles choose where it starts.
    this.addEventListener("focus", () => {
      const { x, y } = this.getBoundingClientRect();
      this.ariaValueNow = this.#shareAt({ clientX: x, clientY: y }).toFixed();
    });
    this.addEventListener("keydown", (event) => {
      const step = KEY_STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      this.#moveTo(Number(this.ariaValueNow) + step);
    });
  }

  connectedCallback(): void {
    this.role = "separator";
    this.tabIndex = 0;
  }

  #shareAt({ clientX, clientY }: { clientX: number; clientY: number }): number {
    const { left, top, width, height } = (this.parentElement ?? this).getBoundingClientRect();
    const isVertical = this.ariaOrientation === "vertical";
    return 100 * (isVertical ? (clientX - left) / width : (clientY - top) / height);
  }

  #moveTo(share: number): void {
    const kept = Math.min(MOST, Math.max(LEAST, share));
    this.ariaValueNow = kept.toFixed();
    this.parentElement?.style.setProperty(this.getAttribute("sets") ?? "", `${kept}%`);
  }
}

customElements.define("graphloop-splitter", Splitter);
