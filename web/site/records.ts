// Records in the playground. One that is opened brings the sources that it holds, and stands in for
// a run for as long as those are unchanged.
import type { EngineClient } from "../engine/client.ts";
import type { Report } from "../engine/report.ts";
import { filesOf, isRecordPath, type Recording, readRecord } from "../record/parts.ts";
import { type Content, isScript, type Original, type Project } from "../ui/project.ts";
import { originalOf } from "./originals.ts";

/** A project's paths cannot leave it, and a script needs its ending. */
function pathInPage(path: string): string {
  const within = path.split("/").map((name) => name.replace(/^\.{0,2}$|[\\\p{Cc}]/gu, "_"));
  return within.join("/") + (/\.py$/i.test(path) ? "" : ".py");
}

function recordingIn(files: ReadonlyMap<string, Content>): Recording | undefined {
  const records = [...files].filter(([path]) => isRecordPath(path));
  if (records.length === 0) return undefined;
  const text = (is: Content) => (typeof is === "string" ? is : new TextDecoder().decode(is));
  const recording = readRecord(records.map(([, content]) => text(content)).join("\n"));
  for (const { profile } of recording.parts)
    for (const file of profile.files) file.path = pathInPage(file.path);
  return recording;
}

/** The project of a record that was opened with no script beside it. Throws if it cannot be read. */
export async function projectOfRecord(picked: Map<string, Original>): Promise<Project | undefined> {
  if ([...picked.keys()].some(isScript)) return undefined;
  const files = new Map([...picked].map(([path, { content }]) => [path, content]));
  const recording = recordingIn(files);
  if (!recording) return undefined;
  const sources = filesOf(recording);
  if (!sources[0]) throw new Error("none of your own code ran TensorFlow in this record.");
  const opened = new Map(picked);
  for (const { path, text } of sources) {
    files.set(path, text);
    opened.set(path, await originalOf(path, new TextEncoder().encode(text)));
  }
  return { entry: sources[0].path, files, opened, tf: "auto", backend: "auto" };
}

export async function recordedReport(
  { files, entry }: Project,
  client: EngineClient,
): Promise<Report | undefined> {
  let recording: Recording | undefined;
  try {
    recording = recordingIn(files);
  } catch {
    // A folder may hold an empty record, or any other, beside the script that its user wants run.
  }
  const sources = recording ? filesOf(recording) : [];
  const isAsRecorded = sources.every(({ path, text }) => files.get(path) === text);
  if (!recording || sources[0]?.path !== entry || !isAsRecorded) return undefined;
  const { reportOf } = await import("../record/report.ts");
  return reportOf(recording, (profile) => client.ask((engine) => engine.diagnose(profile)));
}
