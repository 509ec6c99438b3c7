// Checks a caller's options before they reach the engine, so that a mistake gets a plain TypeError.

type Rule = [expected: string, holds: (value: unknown) => boolean];

const isString = (value: unknown) => typeof value === "string";
export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isStrings = (value: unknown): boolean => Array.isArray(value) && value.every(isString);

function shown(value: unknown): string {
  if (isString(value)) return JSON.stringify(value);
  if (Array.isArray(value)) return "that array";
  return isObject(value) || typeof value === "function" ? `that ${typeof value}` : String(value);
}

const oneOf = (...choices: unknown[]): Rule => [
  `one of ${choices.map(shown).join(", ")}`,
  (value) => choices.includes(value),
];
const ofType = (type: string): Rule => [`a ${type}`, (value) => typeof value === type];
const STRINGS: Rule = ["an array of strings", isStrings];
const WHOLE: Rule = ["a whole number", (v) => Number.isSafeInteger(v) && (v as number) >= 0];
const POSITIVE: Rule = ["a positive number", (v) => typeof v === "number" && v > 0];

function isFiles(files: unknown): boolean {
  if (!isObject(files) || files instanceof Map) return false;
  if (typeof files.read === "function") return typeof files.list === "function";
  return Object.values(files).every((file) => isString(file) || file instanceof Uint8Array);
}

const RULES: Record<string, Rule> = {
  source: ofType("string"),
  file: ofType("string"),
  folder: ofType("string"),
  example: ofType("string"),
  tf: oneOf(1, 2, "auto"),
  backend: oneOf("auto", "eigen", "wasm", "webgpu"),
  format: oneOf("pb", "pbtxt", "svg"),
  files: ["strings or Uint8Arrays by path, or an object with read and list", isFiles],
  args: STRINGS,
  ignore: STRINGS,
  project: STRINGS,
  limits: ["an object", isObject],
  verify: ofType("boolean"),
  unsafe: ofType("boolean"),
  maxNodes: WHOLE,
  graph: WHOLE,
  onProgress: ofType("function"),
  onFindings: ofType("function"),
  onPicture: ofType("function"),
  signal: ["an AbortSignal", (value) => isObject(value) && "aborted" in value],
};

/** Deeper code would overflow the stack: see `kMaxNesting` in cpp/python/syntax/nesting.h. */
export const MOST_NESTING = 2000;

const LIMITS: Record<string, Rule> = {
  seconds: POSITIVE,
  memoryBytes: POSITIVE,
  nodes: POSITIVE,
  outputBytes: POSITIVE,
  sourceBytes: POSITIVE,
  recursion: POSITIVE,
  nesting: [
    `a positive number up to ${MOST_NESTING}, which is all that the stack can hold`,
    (v) => typeof v === "number" && v > 0 && (v <= MOST_NESTING || v === Infinity),
  ],
  integerBits: POSITIVE,
};

function check(name: string, value: unknown, [expected, holds]: Rule): void {
  if (value === undefined || holds(value)) return;
  throw new TypeError(`${name} must be ${expected}, not ${shown(value)}.`);
}

export function checkOptions(options: { limits?: object }): void {
  for (const [name, rule] of Object.entries(RULES)) check(name, Reflect.get(options, name), rule);
  for (const [name, limit] of Object.entries(options.limits ?? {})) {
    check("A limit's name", name, oneOf(...Object.keys(LIMITS)));
    check(`limits.${name}`, limit, LIMITS[name] as Rule);
  }
}
