import type { Part } from "@backtrail/schema";
import { hash } from "@backtrail/schema";
import { type Branches, RecordTree } from "../parsing/branches.js";
import { numberOf, objectOf, stringOf, totalOf } from "../parsing/fields.js";
import { ResumableParser } from "../parsing/parser.js";
import { type Placement, placementOf } from "../parsing/timeline.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { decodePi } from "./decode.js";
import { sessionAt } from "./layout.js";

const ENTRIES =
  /^(?:compaction|branch_summary|custom|custom_message|context_edit|label|model_change|session_info|thinking_level_change|usage)$/;
const ROLES = /^(?:system|user|assistant|toolResult|bashExecution|custom|hookMessage)$/;

/** Follows a pi session, whose entries form a tree. */
export class PiParser extends ResumableParser<Branches> {
  readonly #tree: RecordTree;

  constructor(stream: StreamIdentity, saved?: string) {
    super(stream, saved, { parents: {} });
    this.#tree = new RecordTree(this.timeline, this.home, this.ledger, this.state);
  }

  protected read(record: TranscriptRecord): void {
    const { timeline, home } = this;
    if (record.type === "session") {
      this.#readHeader(record);
      return;
    }
    const isMessage = record.type === "message";
    const entry = isMessage ? objectOf(record.message) : record;
    const kind = stringOf(isMessage ? entry.role : record.type);
    if (!(isMessage ? ROLES : ENTRIES).test(kind ?? "")) timeline.unknown(kind);
    const time = timeline.at(record.timestamp);
    if (kind === "session_info") timeline.facts(home, { customTitle: stringOf(record.name) });
    if (kind === "assistant" || kind === "model_change")
      timeline.model(home, stringOf(entry.model ?? entry.modelId));

    // A message's own time is the same in a fork, and after pi has given an old file ids.
    const seed = hash(0, `${kind} ${numberOf(entry.timestamp) ?? time}`);
    const parts = decodePi(record);
    if (parts.length > 0) this.#tree.continueFrom(record.parentId);
    parts.forEach((part, slot) => {
      const key = this.ledger.claim(
        hash(hash(seed, "callId" in part ? `${part.callId}` : part.type), part.text),
      );
      timeline.part(home, part, slot, stringOf(record.id) ?? null, key, this.#placementOf(part));
    });
    this.#tree.add(record.id, record.parentId, parts.length > 0);
    this.#countTokens(entry, seed);

    if (kind === "user" || kind === "toolResult") timeline.status(home, "processing");
    else if (kind === "assistant") {
      const ended = entry.stopReason === "stop" ? "completed" : "idle";
      timeline.status(home, entry.stopReason === "toolUse" ? "tool_use" : ended);
    }
  }

  #readHeader(header: TranscriptRecord): void {
    const { timeline, home } = this;
    const parent = stringOf(header.parentSession ?? header.branchedFrom);
    timeline.createdAt(home, timeline.at(header.timestamp));
    timeline.launchedIn(home, stringOf(header.cwd));
    timeline.facts(home, { forkedFrom: parent && sessionAt(parent) });
  }

  /** The summary of a branch that was left belongs to the turn that starts the new one. */
  #placementOf(part: Part): Placement {
    if (part.type === "summary") return "summary";
    if (this.#tree.isRewound) return "opens";
    return part.type === "notification" ? "aside" : placementOf(part);
  }

  /** Summaries, tools and the warming of a cache call a model too, but not with the conversation. */
  #countTokens(entry: TranscriptRecord, seed: number): void {
    const { input, output, cacheRead, cacheWrite } = objectOf(entry.usage);
    const usage = {
      input: totalOf(input, cacheRead, cacheWrite),
      output: totalOf(output),
      cacheRead: totalOf(cacheRead),
      cacheWrite: totalOf(cacheWrite),
      model: stringOf(entry.model),
      ...(entry.role !== "assistant" && { context: undefined }),
    };
    if (usage.input || usage.output)
      this.timeline.usage(this.home, this.ledger.claim(hash(seed, "usage")), usage);
  }
}
