// Drawing that can wait a frame. Each piece gets a task of its own, after the page has been laid
// out and painted, so that it neither forces that layout nor adds to the task that caused it.

/** Gives a function that asks for `work`. Asking again before it has been done changes nothing. */
export function afterPaint(work: () => void): () => void {
  let isDue = false;
  const run = () => {
    isDue = false;
    work();
  };
  return () => {
    if (!isDue) requestAnimationFrame(() => setTimeout(run));
    isDue = true;
  };
}
