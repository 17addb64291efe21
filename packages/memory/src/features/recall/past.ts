// The live hooks and the replay both ask here. They differ only in the time up to which they see history.

import { type Outcome, outcomesOf, type ProjectChanges, standingsOf } from "@backtrail/activity";
import {
  failuresUntil,
  fixesOf,
  fixesToOffer,
  fixHint,
  type HeldRuling,
  rulingHint,
  type ShownFaults,
  settledFor,
  triggersOf,
} from "@backtrail/activity/digests";
import type { Guard, Hint } from "@backtrail/activity/hints";
import { formatRef, parseRef } from "@backtrail/schema";
import type { RulingRecord } from "@backtrail/store";
import type { ActivityStore } from "@backtrail/store/projections";
import type { Workspace } from "../../core/workspace.js";
import { workOf } from "../../read/digests/decisions.js";
import { addressesOf } from "../../read/events/knowledge.js";

/** Git is asked about at most so many fixes or decisions for one moment. */
const MOST_TRIED = 3;
const MOST_GUARDS = 300;

/** Reads the activity store. Undefined when there is none. */
export type Digests = <Result>(read: (store: ActivityStore) => Result) => Result | undefined;

type Lifetime = RulingRecord & { endedAt?: number };
type Standing = HeldRuling & { work?: ProjectChanges };

/** What one project's history has to say at a time, in epoch milliseconds. */
export class Past {
  /** The checkouts that git has been asked about. */
  readonly checkouts = new Set<string>();
  readonly #workspace: Workspace;
  readonly #digests: Digests;
  readonly #filter: { projects: readonly string[] };
  readonly #outcomes = new Map<string, Outcome | null>();
  #lifetimes: Lifetime[] | undefined;

  constructor(workspace: Workspace, digests: Digests, projectIds: readonly string[]) {
    this.#workspace = workspace;
    this.#digests = digests;
    this.#filter = { projects: projectIds };
  }

  /** The rules, and then the decisions, that some call could touch. The latest come first. */
  async guards(time: number): Promise<Guard[]> {
    const guarding = this.#heardBy(time)
      .filter(({ event }) => triggersOf(event as HeldEvent).length > 0)
      .reverse()
      .sort((a, b) => Number(b.event.type === "rule") - Number(a.event.type === "rule"));
    const standing = await this.#inForce(guarding, time, MOST_GUARDS);
    return standing.map((ruling) => ({ hint: rulingHint("rules", ruling), triggers: triggersOf(ruling) }));
  }

  /** Differs whenever a ruling has been made, struck or rewound. */
  stampAt(time: number): string {
    const heard = this.#heardBy(time);
    return `${heard.length} ${heard.at(-1)?.event.event_id}`;
  }

  /** What was settled on the subject of a prompt. */
  async settled(prompt: string, time: number): Promise<Hint[]> {
    const heard = this.#heardBy(time).map((record) => ({ ...(record.event as HeldEvent), record }));
    const about = settledFor(prompt, heard).map(({ record }) => record);
    return (await this.#inForce(about, time, MOST_TRIED)).map((ruling) => rulingHint("prompts", ruling));
  }

  /** The earlier failures with these errors that were fixed. */
  fixes(faults: ShownFaults, time: number) {
    if (!faults.errors) return [];
    return this.#digests((store) => fixesOf(failuresUntil(store, time), this.#filter, faults)) ?? [];
  }

  /** The best fix for some errors that was not reverted. */
  async fixed(
    kind: "failures" | "prompts",
    faults: ShownFaults,
    time: number,
    fixes = this.fixes(faults, time),
  ): Promise<Hint[]> {
    const episodes = fixesToOffer(fixes, faults).slice(0, MOST_TRIED);
    const works = episodes.map(({ last: { root, cwd }, changes }) => ({ root, cwd, changes, commits: [] }));
    const statuses = await this.#statusesOf(works, time);
    const at = statuses.findIndex((status) => status !== "reverted");
    const episode = episodes[at];
    if (!episode) return [];
    return [fixHint(kind, episode, statuses[at], this.#shortRef(episode.last.ref))];
  }

  #heardBy(time: number): Lifetime[] {
    this.#lifetimes ??= this.#workspace.read(({ snapshot }) => snapshot.rulings.lifetimes(this.#filter));
    return this.#lifetimes.filter((each) => (each.time ?? 0) < time && (each.endedAt ?? Infinity) >= time);
  }

  /** Of some rulings, those that nothing had replaced or reverted. Of those that say the same, one stands for all. */
  async #inForce(records: readonly Lifetime[], time: number, limit: number): Promise<Standing[]> {
    if (records.length === 0) return [];
    const heard = this.#heardBy(time);
    const standings = standingsOf(heard.map(({ event }) => event));
    const latest = new Map<string, Lifetime>();
    for (const { event } of records) {
      const { sayings = [], shown, replacedBy } = standings.get(event.event_id) ?? {};
      const record = heard.findLast((each) => each.event.event_id === shown);
      if (record && !replacedBy && latest.size < limit) latest.set(sayings[0] ?? event.event_id, record);
    }
    const rulings = [...latest].map(([key, record]): Standing => {
      const { event, descent } = this.#workspace.read((view) => ({
        event: { ...(record.event as HeldEvent), ...addressesOf(view, record) },
        descent:
          record.event.source === "plan" ? view.snapshot.lineage.descent({ withPlans: true }) : undefined,
      }));
      const { type, summary, rationale, source, session_id: sessionId = null } = event;
      const place = { key, ref: this.#shortRef(event.ref), sessionId, time: record.time ?? 0 };
      const work = this.#digests((store) => workOf(store, event, descent));
      return { type, summary, rationale, source, ...place, work };
    });
    const worked = rulings.filter(({ work }) => work);
    const statuses = await this.#statusesOf(
      worked.flatMap(({ work }) => work ?? []),
      time,
    );
    return rulings.filter((ruling) => statuses[worked.indexOf(ruling)] !== "reverted");
  }

  /** Whether each piece of work held. What a later commit did to it had not happened yet. */
  async #statusesOf(works: readonly ProjectChanges[], time: number) {
    const keyOf = ({ changes, commits }: ProjectChanges) =>
      JSON.stringify([changes.map(({ ref, path }) => [ref, path]), commits.map(({ sha }) => sha)]);
    const unasked = works.filter((work) => !this.#outcomes.has(keyOf(work)));
    const outcomes = await outcomesOf(this.#workspace.settings, unasked);
    for (const [at, work] of unasked.entries()) {
      this.#outcomes.set(keyOf(work), outcomes[at] ?? null);
      this.checkouts.add(work.root);
    }
    return works.map((work) => {
      const outcome = this.#outcomes.get(keyOf(work));
      return outcome?.by && Date.parse(outcome.by.timestamp) >= time ? "kept" : outcome?.status;
    });
  }

  /** A hint has few tokens to spare, so it names only the turn, by the shortest start of its session's id. */
  #shortRef(ref: string): string {
    const parsed = parseRef(ref);
    if (parsed?.type !== "session") return ref;
    const sessionId = this.#workspace.read(({ snapshot }) => snapshot.sessions.shortId(parsed.sessionId));
    const location = parsed.location && { ...parsed.location, field: null, callId: null };
    return formatRef({ ...parsed, sessionId, location, anchor: null });
  }
}

type HeldEvent = RulingRecord["event"] & Pick<HeldRuling, "type" | "rationale">;
