import { createHash } from "node:crypto";
import { join } from "node:path";
import type { TypedPrompt } from "@backtrail/adapters";
import { classifyIntent, headline } from "@backtrail/ranking";
import { createRedactor } from "@backtrail/redact";
import { BacktrailError } from "@backtrail/schema";
import { isFile } from "@backtrail/schema/files";
import type { SessionRecord } from "@backtrail/store";
import type { ImportedEvent } from "../../core/append-unknown.js";
import type { Core } from "../../core/core.js";
import type { ImportOptions } from "./options.js";
import { ImportRun } from "./run.js";
import type { ImportResult } from "./schemas.js";

interface Prompt extends TypedPrompt {
  provider: string;
}

const BARE_COMMAND = /^(?:\/[\w:-]+)?$/;
/** How far the times of one prompt in the history and in its transcript may differ. */
const SLACK_MS = 10 * 60_000;

export async function importPrompts(
  core: Core,
  path: string | undefined,
  options: ImportOptions,
): Promise<ImportResult> {
  const run = new ImportRun(core, options);
  const given = path === undefined ? undefined : run.locate(path);
  const histories = (await run.clients()).flatMap(({ provider, client: { promptHistory }, roots }) =>
    promptHistory ? { provider, history: promptHistory, roots } : [],
  );
  const pathsOf = ({ history, roots }: (typeof histories)[number], folders = roots) =>
    folders.map((each) => (isFile(each) ? each : join(each, history.file)));
  const files = new Set(
    histories.flatMap((each) => pathsOf(each, given ? [given] : undefined)).filter(isFile),
  );
  if (given && files.size === 0) {
    const names = [...new Set(histories.map(({ history }) => history.file))].join(" or ");
    throw new BacktrailError("not_found", `${given} holds no ${names}. Give the file, or a client's folder.`);
  }
  /** A file may have been copied from any client, but the one in whose folder it lies is asked first. */
  const readerOf = (file: string) => {
    const candidates = [...histories.filter((each) => pathsOf(each).includes(file)), ...histories];
    return (value: unknown): Prompt | null => {
      for (const { provider, history } of candidates) {
        const prompt = history.read(Object(value));
        if (prompt && Number.isFinite(Date.parse(prompt.timestamp)))
          return { ...prompt, provider, text: prompt.text.trim() };
      }
      return null;
    };
  };
  const { config, isExcluded } = core.workspace.settings;
  const { redact } = createRedactor(config.redaction);
  const sessions = await run.sessions();
  const byId = new Map(sessions.map((session) => [session.sessionId, session]));
  const findHolder = holderFinder(core, sessions);

  let unplaced = 0;
  async function* events(): AsyncGenerator<ImportedEvent> {
    for (const file of files) {
      for await (const line of run.records(file, readerOf(file))) {
        if (BARE_COMMAND.test(line.text)) continue;
        const prompt = { ...line, text: redact(line.text) };
        const session = byId.get(prompt.sessionId ?? "") ?? findHolder(prompt);
        // Some clients record no directory, and an excluded session is never in the index to tell it.
        if (!session && !prompt.cwd && isExcluded?.(null)) unplaced++;
        else yield eventOf(idOf(line), prompt, session);
      }
    }
    if (unplaced === 0) return;
    run.warnings.push(
      `Left out prompts of an unknown project, since config.json may exclude it: ${unplaced}.`,
    );
  }
  return run.finish(events());
}

/** Made from the line alone, so that it stays the same whatever the index knows. */
function idOf({ timestamp, text }: Prompt): string {
  return `prompt-${createHash("sha256").update(`${timestamp}\n${text}`).digest("hex").slice(0, 16)}`;
}

/** A prompt that names an indexed session is no search hit, since the transcript has it. */
function eventOf(id: string, prompt: Prompt, session: SessionRecord | undefined): ImportedEvent {
  return {
    event_id: id,
    type: "prompt",
    timestamp: prompt.timestamp,
    summary: headline(prompt.text, 200),
    display: prompt.text,
    prompt_intent: classifyIntent(prompt.text),
    provider: prompt.provider,
    session_id: session?.sessionId ?? prompt.sessionId,
    cwd: session?.cwd || prompt.cwd,
    ...(session?.project && { project: session.project, project_id: session.projectId }),
  };
}

/** Older clients record no session, or that of before a resume. Their prompts are found by time and first words. */
function holderFinder(
  { workspace }: Core,
  sessions: readonly SessionRecord[],
): (prompt: Prompt) => SessionRecord | undefined {
  const opening = (text: string) => headline(text.replace(/\[(?:Image|Pasted text) #.*/s, ""), 80);
  const known = new Map<number, string[]>();
  const openingsOf = ({ id }: SessionRecord) => {
    const openings =
      known.get(id) ??
      workspace.read(({ snapshot, parts }) =>
        snapshot.turns.turns(id, null).flatMap((turn) => {
          const [first] = snapshot.turns.parts(turn);
          const part = first && parts.read(first);
          return part?.type === "prompt" ? opening(part.text) : [];
        }),
      );
    known.set(id, openings);
    return openings;
  };
  return ({ provider, timestamp, text }) => {
    const [time, start] = [Date.parse(timestamp), opening(text)];
    const isCut = /\[(?:Image|Pasted text) #/.test(text);
    return sessions.find(
      (session) =>
        session.provider === provider &&
        time >= (session.startedAt ?? Infinity) - SLACK_MS &&
        time <= (session.lastAt ?? -Infinity) + SLACK_MS &&
        openingsOf(session).some((each) => (isCut ? each.startsWith(start) : each === start)),
    );
  };
}
