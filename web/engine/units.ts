// Numbers as the command line and the page show them.

const UNITS = ["B", "KB", "MB", "GB", "TB", "PB"];

export function formatCount(count: number): string {
  // toLocaleString would load ICU's data, which costs a command line tens of milliseconds.
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 node", "2,006 nodes". */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

/** In powers of 1024, as TensorFlow's "2GB" is. */
export function formatBytes(bytes: number): string {
  const unit = Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const amount = bytes / 1024 ** unit;
  return `${amount.toFixed(unit > 0 && amount < 9.95 ? 1 : 0)} ${UNITS[unit]}`;
}

export function formatSeconds(seconds: number): string {
  if (seconds < 0.001) return "<1 ms";
  return seconds < 0.9995 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;
}

/** At most four characters or so: "950", "2.5K", "1M". */
export function formatCompact(count: number): string {
  const unit = Math.min(3, Math.floor(Math.log10(Math.max(1, count * 1.0005)) / 3));
  const amount = count / 1000 ** unit;
  return `${+amount.toFixed(amount < 9.95 ? 1 : 0)}${["", "K", "M", "G"][unit]}`;
}
