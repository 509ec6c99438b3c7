// Whether two runs printed the same: integers exactly, floats to a relative 1e-4, in any spacing.

const NUMBER = /-?\d+\.?\d*(?:e[-+]?\d+)?/g;

export const near = (got, want, share, slack = 0) =>
  Math.abs(got - want) <= share * Math.abs(want) + slack;
export const show = (value) => JSON.stringify(value)?.slice(0, 200);

/** Says where the outputs differ, if they do. Floats may also differ by `slack`. */
export function differenceInOutput(got, want, slack = 0) {
  const [gotLines, wantLines] = [got, want].map((text) => text.trimEnd().split("\n"));
  const words = (text) => text.replace(NUMBER, "#").replace(/\s/g, "");
  const numbers = (text) => text.match(NUMBER) ?? [];
  const agree = (a, b) => {
    const wanted = numbers(b);
    const sameNumber = (n, i) =>
      /[.e]/.test(wanted[i])
        ? /[.e]/.test(n) && near(+n, +wanted[i], 1e-4, slack)
        : n === wanted[i];
    return words(a) === words(b) && numbers(a).every(sameNumber);
  };
  if (agree(got, want)) return undefined;
  const at = wantLines.findIndex((line, i) => !agree(gotLines[i] ?? "", line));
  return at < 0
    ? "more output than expected"
    : `output line ${at + 1}: ${show(gotLines[at])}, not ${show(wantLines[at])}`;
}
