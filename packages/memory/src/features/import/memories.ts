import { createHash } from "node:crypto";
import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { SavedMemories } from "@backtrail/adapters";
import { headline } from "@backtrail/ranking";
import { createRedactor, type Redactor } from "@backtrail/redact";
import { BacktrailError } from "@backtrail/schema";
import { decodeText, isFile } from "@backtrail/schema/files";
import { projectOf } from "@backtrail/schema/log";
import type { ImportedEvent } from "../../core/append-unknown.js";
import type { Core } from "../../core/core.js";
import type { ImportOptions } from "./options.js";
import { ImportRun } from "./run.js";
import type { ImportResult } from "./schemas.js";

/** A file to import. */
interface Note {
  path: string;
  /** Tells apart files of one name and text. The worktrees of a repository share it. */
  owner: string;
  /** Undefined for a file of no project, or of an unknown one. */
  cwd?: string;
}

type Clients = Awaited<ReturnType<ImportRun["clients"]>>;

const MAX_BYTES = 2 ** 20;

export async function importMemories(
  core: Core,
  path: string | undefined,
  options: ImportOptions,
): Promise<ImportResult> {
  const run = new ImportRun(core, options);
  const clients = await run.clients();
  const names = [...new Set(clients.flatMap(({ client }) => client.instructionFiles ?? []))];
  const notes =
    path === undefined
      ? await knownNotes(run, clients, names)
      : await notesAt(run, clients, names, run.locate(path));
  const redactor = createRedactor(core.workspace.settings.config.redaction);
  // One client's instructions are often a link to another's.
  const distinct = new Map(notes.map((note) => [realpathSync(note.path), note]));
  return run.finish([...distinct.values()].flatMap((note) => eventOf(run, note, names, redactor)));
}

async function knownNotes(run: ImportRun, clients: Clients, names: readonly string[]): Promise<Note[]> {
  const directories = new Set((await run.sessions()).flatMap(({ cwd }) => cwd || []));
  const folders = [...directories].flatMap((cwd) => [cwd, projectOf(cwd).root]);
  const saved = clients.flatMap(({ client, roots }) =>
    roots.flatMap((root) => client.memories?.all(root) ?? []),
  );
  const global = clients
    .flatMap(({ client, roots }) => (client.instructionFiles ? roots : []))
    .flatMap((root) => instructionsOf(root, names).map(({ path }) => ({ path, owner: root })));
  return [
    ...folders.flatMap((cwd) => instructionsOf(cwd, names)),
    ...(await savedNotes(run, saved)),
    ...global,
  ];
}

async function notesAt(
  run: ImportRun,
  clients: Clients,
  names: readonly string[],
  path: string,
): Promise<Note[]> {
  const folder = isFile(path) ? dirname(path) : path;
  const saved = clients.flatMap(({ client }) => client.memories?.at?.(path) ?? []);
  if (saved.some((each) => each.folder === folder)) return savedNotes(run, saved);
  if (path !== folder) return [{ path, owner: projectOf(folder).root, cwd: folder }];
  const notes = [...instructionsOf(path, names), ...(await savedNotes(run, saved))];
  if (notes.length > 0 || run.warnings.length > 0) return notes;
  const usual = clients.flatMap(({ client }) => client.instructionFiles?.[0] ?? []).join(", ");
  throw new BacktrailError(
    "not_found",
    `${path} holds no ${usual} or memory folder. Give a Markdown file, or the folder of one.`,
  );
}

function instructionsOf(cwd: string, names: readonly string[]): Note[] {
  const paths = names.map((name) => join(cwd, name)).filter(isFile);
  return paths.map((path) => ({ path, owner: projectOf(cwd).root, cwd }));
}

async function savedNotes(run: ImportRun, saved: readonly SavedMemories[]): Promise<Note[]> {
  const notes: Note[] = [];
  for (const each of saved.filter(({ files }) => files.length > 0)) {
    const cwd = await each.directory(() => run.sessions(), run.skip.bind(run));
    if (cwd || !run.core.workspace.settings.isExcluded?.(null))
      notes.push(...each.files.map((path) => ({ path, owner: each.owner, cwd })));
    else
      run.warnings.push(`Left out ${each.folder}: its project is unknown, and config.json may exclude it.`);
  }
  return notes;
}

function eventOf(
  run: ImportRun,
  { path, owner, cwd }: Note,
  names: readonly string[],
  { redact }: Redactor,
): ImportedEvent[] {
  const { size, mtime } = statSync(path);
  if (size > MAX_BYTES) {
    run.warnings.push(`${path} is over 1 MB, and was left out.`);
    return [];
  }
  let text: string;
  try {
    text = decodeText(readFileSync(path)).replace(/\r\n?/g, "\n").trim();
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
  const isInstructions = names.some((name) => basename(name) === basename(path));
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
