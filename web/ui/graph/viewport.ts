// Pan and zoom: by dragging, pinching, Ctrl and the wheel, and the keyboard.
import type { Point } from "../../engine/layout.ts";

interface Size {
  width: number;
  height: number;
}

const KEY_MOVES: Record<string, [number, number]> = {
  ArrowLeft: [40, 0],
  ArrowRight: [-40, 0],
  ArrowUp: [0, 40],
  ArrowDown: [0, -40],
};
/** A press that moves less than this is a click. */
const SLOP = 4;

export class Viewport {
  #x = 0;
  #y = 0;
  #scale = 1;
  #travelled = 0;
  readonly #pointers = new Map<number, Point>();
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get transform(): string {
    return `translate(${this.#x} ${this.#y}) scale(${this.#scale})`;
  }

  /** Whether the latest press was a drag, so that the click which ends it means nothing. */
  get wasDragged(): boolean {
    return this.#travelled > SLOP;
  }

  /** Shows all of `content`, or its top if that would take shrinking it below `least`. */
  fit(frame: Size, content: Size, least = 0): void {
    const whole = Math.min(frame.width / content.width, frame.height / content.height, 1.1);
    this.#scale = Math.max(whole, least);
    this.#x = (frame.width - content.width * this.#scale) / 2;
    this.#y = Math.max(0, (frame.height - content.height * this.#scale) / 2);
    this.#changed();
  }

  move(dx: number, dy: number): void {
    this.#x += dx;
    this.#y += dy;
    this.#changed();
  }

  zoom(factor: number, about: Point): void {
    const ratio = Math.min(4, Math.max(0.03, this.#scale * factor)) / this.#scale;
    this.#scale *= ratio;
    this.move((about.x - this.#x) * (1 - ratio), (about.y - this.#y) * (1 - ratio));
  }

  /** Listens on the element that frames the drawing. */
  attach(frame: HTMLElement): void {
    const pointOf = ({ clientX, clientY }: MouseEvent): Point => {
      const { left, top } = frame.getBoundingClientRect();
      return { x: clientX - left, y: clientY - top };
    };
    frame.addEventListener("pointerdown", (event) => {
      this.#travelled = 0;
      this.#pointers.set(event.pointerId, pointOf(event));
    });
    frame.addEventListener("pointermove", (event) => {
      if (!this.#pointers.has(event.pointerId)) return;
      this.#drag(event.pointerId, pointOf(event));
      if (this.wasDragged) frame.setPointerCapture(event.pointerId);
    });
    for (const type of ["pointerup", "pointercancel", "pointerleave"] as const) {
      frame.addEventListener(type, (event) => this.#pointers.delete(event.pointerId));
    }
    // A plain wheel is left to scroll the page. A touchpad's pinch arrives with Ctrl.
    const onWheel = (event: WheelEvent) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100), pointOf(event));
    };
    frame.addEventListener("wheel", onWheel, { passive: false });
    frame.addEventListener("keydown", (event) => {
      const step = KEY_MOVES[event.key];
      if (!step) return;
      event.preventDefault();
      this.move(...step);
    });
  }

  #drag(pointer: number, to: Point): void {
    const from = this.#pointers.get(pointer) ?? to;
    const other = [...this.#pointers].find(([id]) => id !== pointer)?.[1];
    this.#pointers.set(pointer, to);
    const apart = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
    this.#travelled += apart(from, to);
    if (other) this.zoom(apart(to, other) / Math.max(1, apart(from, other)), other);
    else this.move(to.x - from.x, to.y - from.y);
  }
}
