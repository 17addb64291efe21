import { hash } from "@backtrail/schema";
import { numberOf, objectOf, stringOf, totalOf } from "../parsing/fields.js";
import { ResumableParser } from "../parsing/parser.js";
import { placementOf } from "../parsing/timeline.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { decodeOpenCode, piecesOf } from "./decode.js";

/** `unreadable` stands in for a message whose own line follows, and is reported there. */
const MESSAGES =
  /^(?:user|assistant|compaction|shell|synthetic|system|skill|idle|(?:model|agent|location)-switched|unreadable)$/;
const PIECES =
  /^(?:text|reasoning|tool|file|subtask|compaction|step-start|step-finish|patch|snapshot|agent|retry)$/;
/** The title of a session that has none yet. */
const UNTITLED = /^(?:New|Child) session - \d{4}-/;

/** Follows the lines that records.ts makes of an OpenCode session. */
export class OpenCodeParser extends ResumableParser<null> {
  constructor(stream: StreamIdentity, saved?: string) {
    super(stream, saved, null);
  }

  protected read(record: TranscriptRecord): void {
    if (record.type === "session") this.#readSession(record);
    else if (record.type === "message") this.#readMessage(record, objectOf(record.data));
    else this.timeline.unknown(record.type);
  }

  #readSession(session: TranscriptRecord): void {
    const { timeline, home } = this;
    const title = stringOf(session.title);
    const parent = stringOf(session.parentID);
    timeline.createdAt(home, timeline.at(session.created));
    timeline.launchedIn(home, stringOf(session.directory));
    timeline.facts(
      home,
      home.agentId === null
        ? {
            title: UNTITLED.test(title ?? "") ? undefined : title,
            slug: stringOf(session.slug),
            forkedFrom: stringOf(session.forkedFrom),
          }
        : { description: title, parentAgentId: parent === this.stream.sessionId ? undefined : parent },
    );
  }

  #readMessage(record: TranscriptRecord, data: TranscriptRecord): void {
    const { timeline, ledger, home } = this;
    const role = stringOf(data.role ?? data.type);
    if (!MESSAGES.test(role ?? "")) {
      timeline.unknown(role);
      return;
    }
    const model = objectOf(data.model);
    const created = timeline.at(objectOf(data.time).created ?? (numberOf(record.created) || undefined));
    timeline.launchedIn(home, stringOf(objectOf(data.path).cwd));
    timeline.model(home, stringOf(data.modelID ?? model.modelID ?? model.id));

    if (role === "location-switched")
      timeline.facts(home, { movedTo: stringOf(objectOf(data.location).directory) });
    else if (role === "compaction") timeline.compacting(home, data.reason);
    // The end of a run repeats the error or the interruption of its last reply.
    else if (role === "idle" && home.status === "idle") return;

    // By time and content, which a copy in another generation of storage or in a fork keeps.
    const seed = hash(0, `${home.agentId} ${created}`);
    const parts = decodeOpenCode(record);
    parts.forEach((part, slot) => {
      const key = ledger.claim(hash(hash(seed, part.type), part.text));
      timeline.part(home, part, slot, stringOf(record.id) ?? null, key, placementOf(part));
      // Before 2.x a fork names no parent and has new ids, but its prompts keep their times to the millisecond.
      if (part.type === "prompt" && created !== undefined) timeline.provesCopy(key);
    });
    for (const piece of piecesOf(record)) this.#readPiece(piece);

    const { input, output, reasoning, cache } = objectOf(data.tokens);
    const { read, write } = objectOf(cache);
    const usage = {
      input: totalOf(input, read, write),
      output: totalOf(output, reasoning),
      cacheRead: totalOf(read),
      cacheWrite: totalOf(write),
    };
    if (usage.input || usage.output) timeline.usage(home, ledger.claim(hash(seed, "usage")), usage);

    const last = parts.at(-1);
    if (last) timeline.statusAfter(home, last);
    else if (role === "idle") timeline.status(home, data.outcome === "succeeded" ? "completed" : "idle");
  }

  #readPiece(piece: TranscriptRecord): void {
    const { timeline } = this;
    if (!PIECES.test(stringOf(piece.type) ?? "")) {
      timeline.unknown(piece.type);
      return;
    }
    if (piece.type === "compaction") timeline.compacting(this.home, piece.auto === false ? "manual" : "auto");
    const { metadata, input, status } = objectOf(piece.state);
    const child = stringOf(objectOf(metadata).sessionId ?? objectOf(metadata).sessionID);
    const tool = piece.tool ?? piece.name;
    if (!child || (tool !== "task" && tool !== "subagent")) return;
    const { agent, subagent_type, background } = objectOf(input);
    const thread = timeline.thread(child);
    timeline.facts(thread, {
      // A later call may give the same sub-agent more to do.
      parentToolCallId: thread.reported.parentToolCallId ? undefined : stringOf(piece.callID ?? piece.id),
      agentType: stringOf(agent ?? subagent_type),
      isBackground: background === true || undefined,
      agentStatus: stringOf(status),
    });
  }
}
