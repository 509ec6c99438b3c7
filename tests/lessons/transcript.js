// The commands that a lesson shows, and the output that it quotes from them.
import { graphloop } from "../node/helpers.js";

/** Runs the commands that `isWanted` picks, and gives the quoted lines that none of them printed. */
export function misquotedLines({ text }, options, isWanted = () => true) {
  const linesIn = (language) =>
    text
      .split(`\`\`\`${language}\n`)
      .slice(1)
      .flatMap((rest) => rest.split("\n```")[0].split("\n"));
  const output = linesIn("sh")
    .map((command) => command.split(" ").slice(1))
    .filter(isWanted)
    .map((args) => graphloop(args, options).stdout)
    .join("");
  return linesIn("text").filter((line) => !output.includes(line));
}
