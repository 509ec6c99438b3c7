// Findings as SARIF 2.1.0, with all that GitHub's code scanning requires of it.
import { isAbsolute, normalize, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { Location, Report, Rule } from "../engine/index.ts";
import type { Notebook, Region } from "../engine/notebook.ts";
import { messageOf } from "./annotations.ts";
import { harmlessJson } from "./terminal.ts";

/** GitHub's limit on a description's length. */
const MOST_CHARACTERS = 1024;
const START_OF_FILE: Region = { line: 1, column: 1, endLine: 1, endColumn: 1 };

/** Brackets would be read as a link, and braces as a placeholder. */
function sarifMessage(text: string): object {
  return { text: text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") };
}

function artifact(file: string): object {
  const relative = normalize(file).split(sep).map(encodeURIComponent).join("/");
  return { uri: isAbsolute(file) ? pathToFileURL(file).href : relative };
}

function physical(file: string, { line, column, endLine, endColumn }: Region): object {
  const region = { startLine: line, startColumn: column, endLine, endColumn };
  return { physicalLocation: { artifactLocation: artifact(file), region } };
}

function descriptor({ name, code, summary, page }: Rule): object {
  const [opening = ""] = page.trim().split("\n\n");
  return {
    id: name,
    name: code,
    shortDescription: { text: summary },
    fullDescription: { text: opening.replaceAll("\n", " ").slice(0, MOST_CHARACTERS) },
    help: { text: summary, markdown: page },
  };
}

export class SarifLog {
  readonly #results: object[] = [];
  readonly #notifications: object[] = [];
  #isSuccessful = true;

  add({ file, findings, inconclusive }: Report, notebook: Notebook | undefined): void {
    const locate = (at: Location) =>
      physical(at.file, notebook && at.cell ? notebook.regionOf(at.cell, at.cellLine ?? 1) : at);
    // Another notebook that reaches the same finding has no region here.
    const isPlaced = (at: Location) => at.file !== "<example>" && (!at.cell || at.file === file);
    for (const finding of findings) {
      // GitHub shows no result that lacks a place in a file, and an example is in none.
      const [first = physical(file, START_OF_FILE), ...related] = finding.locations
        .filter(isPlaced)
        .map(locate);
      this.#results.push({
        ruleId: finding.rule,
        level: finding.severity.replace("info", "note"),
        message: sarifMessage(messageOf(finding)),
        locations: [first],
        relatedLocations: related.map((at, id) => ({ id, ...at })),
      });
    }
    if (inconclusive) this.addNote(file, `Inconclusive: ${inconclusive}`);
  }

  addNote(file: string, message: string): void {
    this.#notify("note", file, message);
  }

  /** Records that a file could not be checked, or not to its end. */
  addFailure(file: string, message: string): void {
    this.#isSuccessful = false;
    this.#notify("error", file, message);
  }

  text(rules: Rule[], version: string): string {
    const run = {
      tool: { driver: { name: "graphloop", version, rules: rules.map(descriptor) } },
      columnKind: "utf16CodeUnits",
      invocations: [
        {
          executionSuccessful: this.#isSuccessful,
          toolExecutionNotifications: this.#notifications,
        },
      ],
      results: this.#results,
    };
    const $schema = "https://json.schemastore.org/sarif-2.1.0.json";
    return `${harmlessJson({ $schema, version: "2.1.0", runs: [run] }, 2)}\n`;
  }

  #notify(level: string, file: string, text: string): void {
    const locations = [{ physicalLocation: { artifactLocation: artifact(file) } }];
    this.#notifications.push({ level, message: sarifMessage(text), locations });
  }
}
