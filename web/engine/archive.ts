// Syntax trees of the embedded Python, many to a file, as cpp/python/packer/main.cpp writes them:
// for each, a line with its size and its path, and then its bytes.

export interface ArchivedTree {
  path: string;
  tree: Uint8Array;
  /** The tree with its line, from which another archive can be put together. */
  entry: Uint8Array;
}

export function* treesIn(archive: Uint8Array): Generator<ArchivedTree> {
  for (let start = 0; start < archive.length; ) {
    const body = archive.indexOf(10, start) + 1;
    const [size, path = ""] = String.fromCharCode(...archive.subarray(start, body - 1)).split(" ");
    const end = body + Number(size);
    yield { path, tree: archive.subarray(body, end), entry: archive.subarray(start, end) };
    start = end;
  }
}
