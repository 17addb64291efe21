import { withQuestions } from "@backtrail/activity";
import { cut } from "@backtrail/ranking";
import {
  type BacktrailEvent,
  eventText,
  formatLocation,
  formatRef,
  formatWikiRef,
  type Location,
  opensTurn,
  type Part,
} from "@backtrail/schema";
import type { PartRecord, PartTraits, PassageRecord, SessionRecord } from "@backtrail/store";
import { anchorOf, lineAnchor, locationOf } from "../core/parts/address.js";
import { MAX_INDEXED_CHARACTERS, searchableText } from "../core/parts/text.js";
import type { View } from "../core/workspace.js";

/** A part that some method has ranked. */
export interface Ranked extends PartTraits {
  score: number;
  explain: Readonly<Record<string, number>>;
  source: "keyword" | "semantic" | "both" | "scan";
}

/** Matches in order, however they were found. */
export interface Ranking {
  total: number;
  /** A larger count gives the same ones first. */
  top(count: number): Ranked[];
  /** The ids of all of them, in ascending order. */
  parts(): Int32Array;
  /** Those that the vectors found. All others were found by keyword. */
  byMeaning?: ReadonlyMap<number, "semantic" | "both">;
}

/** The other answers of one call lie between an answer and that call. */
const QUESTION_LOOKBACK = 12;

/** A ranked part on its way to being a hit. Each step that costs a read is taken only when asked for. */
export class Candidate {
  ranked: Ranked;
  readonly duplicates: Candidate[] = [];
  /** Also those that `duplicates` has no room for. */
  duplicateCount = 0;
  readonly #view: View;
  #record: PartRecord | undefined;
  #event: BacktrailEvent | undefined;
  #passage: PassageRecord | undefined;
  #part: Part | null | undefined;
  #session: SessionRecord | undefined;
  #text: string | undefined;

  constructor(view: View, ranked: Ranked) {
    this.#view = view;
    this.ranked = ranked;
  }

  /** Undefined for an event or a passage. */
  get record(): PartRecord | undefined {
    if (this.ranked.session !== 0) this.#record ??= this.#view.snapshot.turns.part(this.ranked.part);
    return this.#record;
  }

  get event(): BacktrailEvent | undefined {
    if (this.ranked.kind === "event") this.#event ??= this.#view.snapshot.turns.event(this.ranked.part);
    return this.#event;
  }

  get passage(): PassageRecord | undefined {
    if (this.ranked.kind === "wiki") this.#passage ??= this.#view.snapshot.passages.get(this.ranked.part);
    return this.#passage;
  }

  /** Null for an event or a passage, and when the archive is damaged there. */
  get part(): Part | null {
    if (this.#part === undefined) this.#part = this.record ? this.#read(this.record) : null;
    return this.#part;
  }

  /** Codex records an answer apart from its question, which is in the call before it. */
  #read(record: PartRecord): Part | null {
    const { parts, snapshot } = this.#view;
    const part = parts.read(record);
    if (part?.type !== "prompt" || part.question?.text !== "") return part;
    const earlier = snapshot.turns.partsBefore(record, QUESTION_LOOKBACK);
    return withQuestions([part, ...earlier.flatMap((each) => parts.read(each) ?? [])])[0] ?? part;
  }

  /** Undefined for an event whose session is not indexed. */
  get session(): SessionRecord | undefined {
    const { sessions } = this.#view.snapshot;
    const named = this.event?.session_id;
    this.#session ??= named ? sessions.byId(named) : sessions.get(this.ranked.session);
    return this.#session;
  }

  /** Equal for the hits that share a result. It needs no read for a part of a transcript. */
  get group(): number | string {
    if (this.passage) return `wiki/${this.passage.page}`;
    return this.ranked.session || (this.session?.id ?? this.event?.session_id ?? "");
  }

  /** Names it across rebuilds. */
  get identity(): string {
    if (this.passage) return formatWikiRef(this.passage);
    return this.event ? `event ${this.event.event_id}` : `${this.session?.sessionId} ${this.record?.key}`;
  }

  /** Its whole text, beyond what is indexed too. */
  get wholeText(): string {
    if (this.passage) return this.passage.text;
    return this.event ? eventText(this.event) : ((this.part && searchableText(this.part)) ?? "");
  }

  get text(): string {
    this.#text ??= cut(this.wholeText, MAX_INDEXED_CHARACTERS);
    return this.#text;
  }

  address(): { ref: string; shortRef: string; location: string } {
    const { record, event, passage } = this;
    if (passage) return { ref: this.identity, shortRef: this.identity, location: `wiki/${passage.page}` };
    if (!record) {
      const ref = formatRef({ type: "event", eventId: event?.event_id ?? "" });
      return { ref, shortRef: ref, location: ref.slice("backtrail://".length) };
    }
    const sessionId = this.session?.sessionId ?? "";
    const location = locationOf(record, this.part);
    return {
      ref: formatRef({ type: "session", sessionId, location, anchor: anchorOf(record) }),
      shortRef: formatRef({
        type: "session",
        sessionId: this.#view.snapshot.sessions.shortId(sessionId),
        location,
        anchor: this.#sharesLocation(record, location) ? lineAnchor(record) : null,
      }),
      location: formatLocation(location),
    };
  }

  /** Whether its location alone would open something else too, as when a turn has several replies. */
  #sharesLocation(record: PartRecord, { field }: Location): boolean {
    if (field === "userMessage") return !(this.part && opensTurn(this.part));
    if (field !== "assistantMessage" && field !== "thinking") return false;
    if (this.ranked.kind !== "reply" && this.ranked.kind !== "thinking") return true;
    const { snapshot } = this.#view;
    const isAlike = (id: number) =>
      id !== record.id &&
      snapshot.kindOf(id) === this.ranked.kind &&
      (snapshot.turns.part(id)?.key ?? record.key) !== record.key;
    return snapshot.turns.idsInTurn(record).some(isAlike);
  }
}
