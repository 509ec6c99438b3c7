// The engine asks for a memory that can grow to 4 GB. Some browsers reserve all of that at once,
// and a phone refuses. The maximum is written in the module, so lowering it means patching the
// module.

const MEMORY_SECTION = 5;
const PAGE_BYTES = 2 ** 16;

/** Lowers the maximum size of a module's memory, in place. */
export function capMemory(module: Uint8Array, mostBytes: number): void {
  let at = 8;
  const readNumber = (): number => {
    let [value, scale, byte] = [0, 1, 0x80];
    for (; byte & 0x80; scale *= 0x80) {
      byte = module[at++] ?? 0;
      value += (byte & 0x7f) * scale;
    }
    return value;
  };
  while (at < module.length && module[at++] !== MEMORY_SECTION) {
    const size = readNumber();
    at += size;
  }
  const [_size, count, flags, _least] = Array.from({ length: 4 }, readNumber);
  if (count !== 1 || flags !== 1) throw new Error("its memory has no upper limit to lower");
  const from = at;
  let pages = Math.min(readNumber(), mostBytes / PAGE_BYTES);
  // LEB128 may be padded, so the new number takes the old one's room, and nothing else moves.
  for (let i = from; i < at; i++, pages >>= 7) module[i] = (pages & 0x7f) | (i < at - 1 ? 0x80 : 0);
}
