import { automationScore, topicOf, withQuestions } from "@backtrail/activity";
import {
  type PartEvent,
  pushLine,
  type ReadEvent,
  type RecordParser,
  type TranscriptAdapter,
} from "@backtrail/adapters";
import type { DataDescriptor } from "@backtrail/archive";
import { textsOf } from "@backtrail/archive";
import { classifyIntent, cut, headline } from "@backtrail/ranking";
import { opensTurn } from "@backtrail/schema";
import { BatchBuilder, type StreamProgress, turnName } from "@backtrail/store";
import { lacksOwnOutput, MAX_INDEXED_CHARACTERS, searchableText } from "../core/parts/text.js";
import { ActionFinder } from "./action-finder.js";
import { TurnDrafter } from "./digests/drafter.js";
import type { JobMessage } from "./job.js";
import type { Tools } from "./tools.js";

/** Source bytes in one batch. It bounds memory, however large the file. */
const BATCH_BYTES = 4 * 2 ** 20;
const MOST_REPLAYED_BYTES = 16 * 2 ** 20;
const DORMANT_MS = 86_400_000;
const PROMPT_PREVIEW = 120;

/** Parses one stream's frames, whether they come from its source or from the archive, into batches. */
export class StreamIndexer {
  progress: StreamProgress;
  /** Where the lines read so far say that the session was last moved. */
  movedTo: string | undefined;
  readonly #adapter: TranscriptAdapter;
  readonly #tools: Tools;
  #parser: RecordParser | undefined;
  #builder: BatchBuilder | undefined;
  #actions: ActionFinder;
  /** Null where nothing is written, since such an index lasts for one command. */
  readonly #drafter: TurnDrafter | null;
  #bytes = 0;

  constructor(tools: Tools, adapter: TranscriptAdapter, progress: StreamProgress) {
    this.#adapter = adapter;
    this.#tools = tools;
    this.progress = progress;
    this.#actions = new ActionFinder(progress, tools.setup.commands);
    this.#drafter = tools.setup.machine === null ? null : new TurnDrafter(() => this.progress, tools.detect);
  }

  get #batch(): BatchBuilder {
    this.#builder ??= new BatchBuilder(this.#tools.encoder);
    return this.#builder;
  }

  /** Records a frame that holds no lines. */
  advance(change: Partial<StreamProgress>, skipped?: string): void {
    this.progress = { ...this.progress, ...change };
    const batch = this.#batch;
    if (skipped) batch.skip(skipped);
  }

  /** Takes in the frame that starts at `frame`, after which the archive file has `archiveBytes`. */
  *add(
    data: Omit<DataDescriptor, "type" | "codec">,
    texts: string[],
    frame: number,
    archiveBytes: number,
  ): Generator<JobMessage> {
    const continues = this.progress.cursor !== null && data.generation === this.progress.generation;
    if (data.generation !== this.progress.generation) {
      yield* this.flush();
      this.#parser = undefined;
      this.progress = {
        ...this.progress,
        generation: data.generation,
        parser: null,
        pending: undefined,
        offer: undefined,
      };
      this.#actions = new ActionFinder(this.progress, this.#tools.setup.commands);
    }
    if (this.progress.descriptor.format === "lines") this.#parser ??= this.#openParser(frame, continues);
    this.advance({ archiveBytes, cursor: data.cursor, modifiedAt: data.modifiedAt });
    for (const _ of data.oversized ?? []) this.#batch.skip("oversized-line");
    texts.forEach((text, index) => {
      for (const event of this.#read(text)) this.#record(event, frame, data.line + index);
    });
    this.#bytes += data.sourceBytes;
    if (this.#bytes >= BATCH_BYTES) yield* this.#emit();
  }

  /** Reports all that it has taken in. */
  *flush(): Generator<JobMessage> {
    this.#drafter?.endAll();
    yield* this.#emit();
  }

  *#emit(): Generator<JobMessage> {
    const drafts = this.#drafter?.take() ?? [];
    if (!this.#builder && drafts.length === 0) return;
    const parser = this.#isQuickToReplay() ? null : (this.#parser?.save() ?? this.progress.parser);
    const batch = this.#batch.finish(
      { ...this.progress, parser, pending: this.#actions.pending, offer: this.#actions.rulings.offer },
      this.#bytes,
    );
    this.#builder = undefined;
    this.#bytes = 0;
    yield { type: "batch", batch, drafts };
  }

  #read(text: string): ReadEvent[] {
    const { descriptor } = this.progress;
    if (descriptor.format !== "lines") return this.#adapter.readDocument(descriptor, text);
    return this.#parser ? pushLine(this.#adapter, this.#parser, text) : [];
  }

  /** The parser's state is a twentieth of the index, and most transcripts never grow again. */
  #isQuickToReplay(): boolean {
    const { cursor, modifiedAt } = this.progress;
    const isArchived = this.#tools.setup.machine !== null;
    return isArchived && (cursor?.offset ?? 0) < MOST_REPLAYED_BYTES && Date.now() - modifiedAt > DORMANT_MS;
  }

  /** A parser that has seen every line before the frame at `end`. */
  #openParser(end: number, continues: boolean): RecordParser {
    const { file, descriptor, generation, parser: saved } = this.progress;
    const parser = this.#adapter.createParser(descriptor, saved ?? undefined);
    if (saved !== null || !continues) return parser;
    for (const frame of this.#tools.archive.read(file)) {
      if (frame.offset >= end) break;
      if (frame.type !== "data" || frame.descriptor.generation !== generation) continue;
      for (const text of textsOf(frame.content(), "lines")) pushLine(this.#adapter, parser, text);
    }
    return parser;
  }

  #record(event: ReadEvent, frame: number, line: number): void {
    const batch = this.#batch;
    switch (event.type) {
      case "part":
        // Where a client records no time, that of its file is the nearest that is known.
        if (event.turn >= 0) event.timestamp ??= this.progress.modifiedAt;
        this.#addPart(event, frame, line);
        break;
      case "turn":
      case "turnUpdate": {
        const { type, agentId, turn, ...change } = event;
        if (type === "turn") {
          this.#actions.endTurn(agentId);
          this.#drafter?.begin(agentId, turn);
        }
        Object.assign(batch.turn(agentId, turn), change);
        break;
      }
      case "usage":
        batch.addCall(event.agentId, event.turn, event, event.timestamp);
        break;
      case "facts":
        this.movedTo = event.facts.movedTo ?? this.movedTo;
        if (event.agentId && event.facts.cwd) this.#drafter?.noteDirectory(event.agentId, event.facts.cwd);
        batch.addFacts(event.agentId, event.facts);
        break;
      case "retract":
        batch.retract(event.key);
        this.#drafter?.retract(event.key);
        break;
      case "skipped":
        batch.skip(headline(event.reason, 80));
        break;
    }
  }

  #addPart(event: PartEvent, frame: number, line: number): void {
    const batch = this.#batch;
    const { part, agentId, turn, key, slot, recordId, timestamp } = event;
    const asked = part.type === "prompt" ? this.#actions.rulings.offer?.part : undefined;
    const text = searchableText((asked && withQuestions([part, asked])[0]) ?? part);
    if (text !== null && text.length > MAX_INDEXED_CHARACTERS) batch.skip("cut-text");
    if (lacksOwnOutput(part, text)) batch.skip("own-output");
    const place = { agentId, turn, frame, line, slot, key, recordId, timestamp };
    batch.addPart(part, text && cut(text, MAX_INDEXED_CHARACTERS), place);
    this.#actions.add(batch, event);
    this.#drafter?.add(event, line);
    if (event.copyKey !== undefined) batch.addPromptKey(event.copyKey, timestamp);
    if (agentId !== null || (part.type !== "prompt" && part.type !== "summary" && !opensTurn(part))) return;
    if (this.#adapter.globalKeys) batch.addPromptKey(key, timestamp);
    if (part.type === "summary" || !text) return;
    const change = batch.turn(agentId, turn);
    const isPlan = part.type === "plan";
    const name = {
      prompt: headline(isPlan ? `Approved plan: ${topicOf(part).plan ?? ""}` : text, PROMPT_PREVIEW),
      queuedKey: part.type === "prompt" && part.form === "queued" ? key : undefined,
    };
    Object.assign(change, turnName(change, name));
    change.automation ??= isPlan ? 0 : automationScore(text);
    change.intent ??= isPlan ? "plan-approvals" : classifyIntent(text);
  }
}
