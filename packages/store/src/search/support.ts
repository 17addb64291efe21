import { lengthOf } from "../columns/layout.js";
import { holds } from "../postings/postings.js";
import { FIRST_TOOL_KIND, Flag } from "../tables/kinds.js";
import type { ScoredPart } from "./scored-part.js";
import type { Scores, ScoringInput } from "./scores.js";

const STRONG = 0.7;
/** Tool output is so plentiful that some of it holds most of any query. Where nobody spoke of it, more is asked. */
const STRONG_IN_PASSING = 0.9;
const WEAK = 0.25;
const JUDGED_HITS = 3;
/** Words that stand within this many of one another are about one thing. A long text holds any few by chance. */
const PASSAGE_WIDTH = 100;
/** The weight of a word that is missing from the hit's best passage, but is in the rest of its turn. */
const IN_TURN = 1 / 3;
/** A word that all of history lacks is the surest sign that the subject never came up. */
const MISSING_WORD = 1.5;

/** How much of a query some parts hold. Scores cannot tell: the best of many poor matches scores as high as a perfect one. */
export class Support {
  readonly #input: ScoringInput;
  readonly #scores: Scores;
  readonly #isMissing: readonly boolean[];

  /** @param isMissing - For each clause, whether it occurs nowhere. */
  constructor(input: ScoringInput, scores: Scores, isMissing: readonly boolean[]) {
    this.#input = input;
    this.#scores = scores;
    this.#isMissing = isMissing;
  }

  /**
   * For each clause, how fully (0 to 1) these parts hold it between them. Synonyms are guesses, and do not count.
   * A part from the period that the query names holds the words that name it.
   */
  held(parts: readonly number[]): number[] {
    const { plan, columns, period } = this.#input;
    const isInPeriod =
      plan.dates.length > 0 &&
      parts.some((part) => columns.timeOf(part) >= period.since && columns.timeOf(part) < period.before);
    const held = plan.direct.map((_, position) => Number(isInPeriod && plan.dates.includes(position)));
    for (const { found, clauses, credit, standsFor } of plan.units) {
      if (standsFor || !parts.some((part) => holds(found, part))) continue;
      for (const position of clauses) held[position] = Math.min((held[position] ?? 0) + credit, 1);
    }
    return held;
  }

  /** The share of a wording, weighed by rarity, that some parts hold between them. */
  share(parts: readonly number[], wording: readonly number[]): number {
    const held = this.held(parts);
    return sum(this.#weights(held, wording).map((weight, position) => weight * (held[position] ?? 0)));
  }

  /** @param best - The best matches in order, among which the rest of each hit's turn is looked for. */
  confidence(hits: readonly number[], best: readonly ScoredPart[]): "strong" | "weak" | "none" {
    const { columns } = this.#input;
    const { wordings } = this.#input.plan;
    const turns = hits.slice(0, JUDGED_HITS).map((part) => this.#turnOf(part, best));
    const isHeld = (wording: number[]) =>
      turns.some((turn) => {
        const talk = turn.filter((part) => (columns.codeOf(part) & Flag.kind) < FIRST_TOOL_KIND);
        return (
          this.#strength(turn, wording) >= (this.share(talk, wording) >= WEAK ? STRONG : STRONG_IN_PASSING)
        );
      });
    // Of many guesses at other words, one matches something by chance.
    const [typed = [], ...others] = wordings;
    if (isHeld(typed) || others.filter(isHeld).length >= Math.max(Math.min(others.length, 2), 1))
      return "strong";
    const isRelated = wordings.some((wording) => turns.some((turn) => this.share(turn, wording) >= WEAK));
    return isRelated ? "weak" : "none";
  }

  /** @param turn - A hit, and then the other matches of its turn. */
  #strength(turn: readonly number[], wording: readonly number[]): number {
    const whole = this.share(turn, wording);
    if (whole < STRONG) return whole;
    // Short texts of one turn, such as a question and its answer, make one passage.
    let room = PASSAGE_WIDTH;
    const short = turn.filter((part) => {
      const length = lengthOf(this.#input.columns.codeOf(part));
      if (length > room) return false;
      room -= length;
      return true;
    });
    const together = Math.max(this.share(short, wording), this.#inPassage(turn[0] ?? 0, wording));
    return together + IN_TURN * (whole - together);
  }

  #inPassage(part: number, wording: readonly number[]): number {
    const held = this.held([part]);
    const weights = this.#weights(held, wording);
    const placed = this.#input.plan.words.flatMap(({ term, gate, clause, credit }) =>
      credit === 1 && holds(gate, part) && holds(term, part) ? clause : [],
    );
    const ofPlaced = weights.map((weight, position) => (placed.includes(position) ? weight : 0));
    // A date or a prefix has no position, and counts wherever it is.
    const anywhere = weights.map((weight, position) =>
      ofPlaced[position] ? 0 : weight * (held[position] ?? 0),
    );
    return (this.#scores.passagesOf([part], ofPlaced, PASSAGE_WIDTH)[0] ?? 0) + sum(anywhere);
  }

  /** For each clause of the query, its share of a wording. */
  #weights(held: readonly number[], wording: readonly number[]): number[] {
    const weights = this.#scores.clauseRarities.map((rarity, position) => {
      if (!wording.includes(position)) return 0;
      return this.#isMissing[position] && held[position] === 0 ? rarity * MISSING_WORD : rarity;
    });
    const total = sum(weights) || 1;
    return weights.map((weight) => weight / total);
  }

  #turnOf(part: number, best: readonly ScoredPart[]): number[] {
    const { columns } = this.#input;
    const session = columns.spans.sessionOf(part);
    if (session === 0) return [part];
    const { turn } = columns.turnOf(part);
    const others = best.filter(
      (each) => each.session === session && each.part !== part && columns.turnOf(each.part).turn === turn,
    );
    return [part, ...others.map((each) => each.part)];
  }
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
