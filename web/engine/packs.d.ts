// The packs of embedded Python, as tools/lib/packs.js lists them.

/** What nearly every program needs. */
export const FIRST_PACK: string;
/** A file that is not in that one is in the first of these whose prefix its path has. */
export const PACKS: [prefix: string, url: string][];
/** The WGSL that shaders share, as JSON: pairs of a name and its declaration. */
export const SHADER_PACK: string;
