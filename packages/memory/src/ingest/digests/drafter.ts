import type { PartEvent } from "@backtrail/adapters";
import { normalizeDirectory } from "@backtrail/schema/log";
import type { StreamProgress } from "@backtrail/store";
import type { PackedTurn } from "@backtrail/store/projections";
import { lineAnchor } from "../../core/parts/address.js";
import type { Detector } from "./signals.js";
import { digestTurn, draftKey, type PlacedPart } from "./turn.js";

/** A turn's digest as its own file suggests it, under its `draftKey`. */
export type Draft = [key: string, digest: PackedTurn];

interface OpenTurn {
  number: number;
  parts: (PlacedPart & { key: number })[];
  characters: number;
}

/** Sub-agents that share a file never say that they have ended, so beyond this much text the oldest is taken to have. */
const MOST_CHARACTERS = 16 * 2 ** 20;

/**
 * Digests the turns of one generation of a stream while their parts are at hand. Linking may yet renumber a turn, or
 * add to it. Its draft's key then fits no turn of the index, and it is read from the archive instead.
 */
export class TurnDrafter {
  readonly #progress: () => StreamProgress;
  readonly #detect: Detector;
  readonly #open = new Map<string | null, OpenTurn>();
  readonly #directories = new Map<string, string>();
  #characters = 0;
  #drafts: Draft[] = [];

  constructor(progress: () => StreamProgress, detect: Detector) {
    this.#progress = progress;
    this.#detect = detect;
  }

  /** A turn that began in an earlier refresh gets no draft, since its first parts are not at hand. */
  begin(agentId: string | null, number: number): void {
    this.#end(agentId);
    this.#open.set(agentId, { number, parts: [], characters: 0 });
  }

  add({ part, agentId, turn: number, key, recordId, timestamp }: PartEvent, line: number): void {
    const turn = this.#open.get(agentId);
    if (turn?.number !== number) return;
    const { descriptor, generation } = this.#progress();
    const anchor = recordId ?? lineAnchor({ role: descriptor.role, generation, line });
    turn.parts.push({ part, anchor, time: timestamp && Math.round(timestamp), key });
    turn.characters += part.text.length;
    this.#characters += part.text.length;
    for (const oldest of this.#characters > MOST_CHARACTERS ? this.#open.keys() : []) {
      this.#end(oldest);
      if (this.#characters <= MOST_CHARACTERS / 2) break;
    }
  }

  retract(key: number): void {
    const parts = this.#open.get(null)?.parts ?? [];
    const at = parts.findLastIndex((each) => each.key === key);
    if (at >= 0) parts.splice(at, 1);
  }

  noteDirectory(agentId: string, cwd: string): void {
    if (!this.#directories.has(agentId)) this.#directories.set(agentId, cwd);
  }

  /** Drafts the turns that are still open. */
  endAll(): void {
    for (const agentId of this.#open.keys()) this.#end(agentId);
  }

  /** The drafts that were made since the last call. */
  take(): Draft[] {
    const drafts = this.#drafts;
    this.#drafts = [];
    return drafts;
  }

  #end(agentId: string | null): void {
    const turn = this.#open.get(agentId);
    if (!turn) return;
    this.#open.delete(agentId);
    this.#characters -= turn.characters;
    const { file, generation, descriptor } = this.#progress();
    const { provider, sessionId, origin } = descriptor;
    const cwd = normalizeDirectory(origin?.cwd ?? "");
    const ownCwd = normalizeDirectory((agentId && this.#directories.get(agentId)) || cwd);
    const thread = { provider, sessionId, agentId, root: origin?.root ?? cwd, cwd, ownCwd };
    const keys = new Set<number>();
    const parts = turn.parts.filter(({ key }) => !keys.has(key) && keys.add(key));
    let needsSideFile = false;
    const spilled = () => {
      needsSideFile = true;
      return null;
    };
    const digest = digestTurn(thread, turn.number, parts, spilled, this.#detect);
    if (!needsSideFile)
      this.#drafts.push([
        draftKey(thread, turn.number, `${file} ${generation} ${turn.parts.length}`),
        digest,
      ]);
  }
}
