import { createHash } from "node:crypto";
import { createReadStream, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createRedactor, type Redactor } from "@backtrail/redact";
import { BacktrailError } from "@backtrail/schema";
import { exclusionsOf, projectOf, readJsonLines } from "@backtrail/schema/log";
import type { ImportedEvent } from "../../core/append-unknown.js";
import type { Core } from "../../core/core.js";
import { headline } from "../../core/parts/text.js";
import type { ImportOptions } from "./options.js";
import { entriesOf, ImportRun, isFile } from "./run.js";
import type { ImportResult } from "./schemas.js";

/** A file to import. */
interface Note {
  path: string;
  /** Tells apart files of one name and text. The worktrees of a repository share it. */
  owner: string;
  /** Undefined for a file of no project, or of an unknown one. */
  cwd?: string;
}

const INSTRUCTIONS = ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.md", "AGENTS.override.md"];
const MAX_BYTES = 2 ** 20;

export async function importMemories(
  core: Core,
  path: string | undefined,
  options: ImportOptions,
): Promise<ImportResult> {
  const run = new ImportRun(core, options);
  const notes = path === undefined ? await knownNotes(run) : await notesAt(run, run.locate(path));
  const redactor = createRedactor(core.workspace.settings.config.redaction);
  // CLAUDE.md is often a link to AGENTS.md.
  const distinct = new Map(notes.map((note) => [realpathSync(note.path), note]));
  return run.finish([...distinct.values()].flatMap((note) => eventOf(run, note, redactor)));
}

async function knownNotes(run: ImportRun): Promise<Note[]> {
  const directories = new Set((await run.sessions()).flatMap(({ cwd }) => cwd || []));
  const notes = [...directories].flatMap((cwd) => [cwd, projectOf(cwd).root].flatMap(instructionsOf));
  for (const root of run.roots("claude")) notes.push(...(await clientNotes(run, root)));
  const global = [...run.roots("claude"), ...run.roots("codex")].flatMap((root) =>
    instructionsOf(root).map(({ path }) => ({ path, owner: root })),
  );
  return [...notes, ...global];
}

async function notesAt(run: ImportRun, path: string): Promise<Note[]> {
  const folder = isFile(path) ? dirname(path) : path;
  if (basename(folder) === "memory") {
    return savedNotes(run, dirname(folder), path === folder ? undefined : [path]);
  }
  if (path !== folder) return [{ path, owner: projectOf(folder).root, cwd: folder }];
  const notes = [
    ...instructionsOf(path),
    ...(await savedNotes(run, path)),
    ...(await clientNotes(run, path)),
  ];
  if (notes.length > 0 || run.warnings.length > 0) return notes;
  throw new BacktrailError(
    "not_found",
    `${path} holds no CLAUDE.md, AGENTS.md or memory folder. Give a Markdown file, or the folder of one.`,
  );
}

function instructionsOf(cwd: string): Note[] {
  const paths = INSTRUCTIONS.map((name) => join(cwd, name)).filter(isFile);
  return paths.map((path) => ({ path, owner: projectOf(cwd).root, cwd }));
}

async function clientNotes(run: ImportRun, root: string): Promise<Note[]> {
  const notes: Note[] = [];
  for (const folder of entriesOf(join(root, "projects"))) notes.push(...(await savedNotes(run, folder)));
  return notes;
}

/** The notes in one of Claude Code's project folders. */
async function savedNotes(run: ImportRun, folder: string, paths = memoryFiles(folder)): Promise<Note[]> {
  if (paths.length === 0) return [];
  const cwd = await directoryBehind(run, folder);
  if (cwd || !(await exclusionsOf(run.core.workspace.settings.config.exclude))) {
    return paths.map((path) => ({ path, owner: basename(folder), cwd }));
  }
  run.warnings.push(
    `Left out ${join(folder, "memory")}: its project is unknown, and config.json may exclude it.`,
  );
  return [];
}

/** MEMORY.md only lists the other files, where there are any. */
function memoryFiles(folder: string): string[] {
  const all = entriesOf(join(folder, "memory"), ".md").filter(isFile);
  return all.length > 1 ? all.filter((path) => basename(path) !== "MEMORY.md") : all;
}

/** The folder's name cannot be decoded. Its transcripts tell, even those that are excluded or only archived. */
async function directoryBehind(run: ImportRun, folder: string): Promise<string | undefined> {
  for (const transcript of entriesOf(folder, ".jsonl").filter(isFile)) {
    try {
      for await (const lines of readJsonLines(createReadStream(transcript))) {
        const cwd = lines
          .map(({ value }): unknown => Object(value).cwd)
          .find((each) => typeof each === "string");
        if (cwd) return cwd;
      }
    } catch (error) {
      run.skip(transcript, error);
    }
  }
  const name = basename(folder);
  return (await run.sessions()).find(
    ({ cwd, filePath }) => basename(dirname(filePath)) === name || cwd.replace(/[^a-z\d]/gi, "-") === name,
  )?.cwd;
}

function eventOf(run: ImportRun, { path, owner, cwd }: Note, { redact }: Redactor): ImportedEvent[] {
  const { size, mtime } = statSync(path);
  if (size > MAX_BYTES) {
    run.warnings.push(`${path} is over 1 MB, and was left out.`);
    return [];
  }
  let text: string;
  try {
    const bytes = readFileSync(path);
    const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8";
    text = bytes.toString(encoding).replace(/\r\n?/g, "\n").trim();
  } catch (error) {
    run.skip(path, error);
    return [];
  }
  if (text === "") return [];
  run.sources.push(path);

  // Masked first, since the summary is cut from it.
  const [, front = "", body = ""] = /^(?:--- *\n(.*?)\n--- *(?:\n|$))?(.*)$/s.exec(redact(text)) ?? [];
  const field = (name: string) =>
    new RegExp(`^ *${name}:(?: *[>|]-? *\\n)? *(["']?)(.*?)\\1 *$`, "m").exec(front)?.[2] || undefined;
  const isInstructions = INSTRUCTIONS.includes(basename(path));
  const kind = isInstructions
    ? "instructions"
    : (field("type")?.toLowerCase().replace(/\W+/g, "_") ?? "note");
  const name = field("name") ?? basename(path, isInstructions ? "" : ".md");
  const description = field("description");
  const digest = createHash("sha256")
    .update(`${owner}\n${basename(path)}\n${text}`)
    .digest("hex");
  return [
    {
      event_id: `memory-${digest.slice(0, 16)}`,
      type: `memory_${kind}`,
      timestamp: mtime.toISOString(),
      summary: headline(`${name}: ${description ?? body.replace(/^#+ /gm, "")}`, 200),
      description,
      body: body.trim(),
      memory_name: name,
      memory_type: kind,
      memory_path: path,
      cwd,
    },
  ];
}
