// Seeded choices for the generators of programs.

/** mulberry32, as a few ways to choose. */
export function chooser(seed) {
  let state = seed;
  const fraction = () => {
    state = (state + 0x6d2b79f5) | 0;
    let t = Math.imul(state ^ (state >>> 15), 1 | state);
    t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
  const int = (least, most) => least + Math.floor(fraction() * (most - least + 1));
  return {
    int,
    pick: (items) => items[int(0, items.length - 1)],
    chance: (share) => fraction() < share,
  };
}
