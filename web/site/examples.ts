// The example programs. Each is a file in examples/, whose first line is its title.

const FILES = import.meta.glob<string>("./examples/*.py", {
  query: "?raw",
  import: "default",
  eager: true,
});

export interface Example {
  name: string;
  title: string;
  source: string;
}

export const EXAMPLES: Example[] = Object.entries(FILES).map(([path, text]) => ({
  name: path.replace(/.*\/|\.py$/g, ""),
  title: text.slice("# ".length, text.indexOf("\n")),
  source: text.slice(text.indexOf("\n") + 1),
}));

export const FIRST_EXAMPLE = "million";
