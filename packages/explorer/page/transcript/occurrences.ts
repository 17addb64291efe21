import type { Outline, TurnDetail } from "@backtrail/memory";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import { queryClient, queryOf } from "../api/queries";
import { proseOf } from "../text/Markdown";
import { byLetters, type Matcher } from "../text/matcher";
import { type Place, placesOf } from "./places";
import { refTo } from "./reading";

const MOST_OCCURRENCES = 1000;
const TURNS_AT_ONCE = 6;

export interface Occurrence {
  ref: string;
  turn: number;
  /** Which of that place's matches it is, from 0. */
  match: number;
}

/** Kept while a turn is, since parsing its Markdown for each key that is typed would be slow. */
const shownTexts = new WeakMap<TurnDetail, { ref: string; texts: string[] }[]>();

function occurrencesIn(turn: TurnDetail, matcher: Matcher): Occurrence[] {
  const shown = ({ ref, texts }: Place) => ({
    ref,
    texts: texts.map(({ text, isMarkdown }) => (isMarkdown ? proseOf(text) : text.trimEnd())),
  });
  const places = shownTexts.get(turn) ?? placesOf(turn).map(shown);
  shownTexts.set(turn, places);
  // Several pieces of one record share its ref.
  return [...Map.groupBy(places, ({ ref }) => ref)].flatMap(([ref, pieces]) =>
    pieces
      .flatMap(({ texts }) => texts.flatMap((text) => matcher(text).slice(0, MOST_OCCURRENCES)))
      .map((_, match) => ({ ref, turn: turn.turnIndex, match })),
  );
}

/**
 * Each occurrence of a text in the open session or sub-agent, in the order of the page. The server only tells which
 * turns to load. They are counted here, in the text as it is shown, so that each one is somewhere to go.
 */
export function useOccurrences({ session, agentId }: Outline, text: string) {
  const { sessionId } = session;
  return useQuery({
    queryKey: ["occurrences", sessionId, agentId, text],
    enabled: text.trim() !== "",
    placeholderData: keepPreviousData,
    async queryFn({ signal }) {
      const located = await call("locate", { ref: refTo(sessionId, { agentId }), q: text }, { signal });
      const load = (turn: number) =>
        queryClient.fetchQuery(queryOf("context", { ref: refTo(sessionId, { agentId, turn }), full: true }));
      const found: Occurrence[] = [];
      for (let at = 0; at < located.turns.length && found.length <= MOST_OCCURRENCES; at += TURNS_AT_ONCE) {
        const loaded = await Promise.all(located.turns.slice(at, at + TURNS_AT_ONCE).map(load));
        signal.throwIfAborted();
        for (const turn of loaded)
          found.push(...occurrencesIn(turn as TurnDetail, byLetters(text)).slice(0, MOST_OCCURRENCES + 1));
      }
      return {
        text,
        occurrences: found.slice(0, MOST_OCCURRENCES),
        hasMore: found.length > MOST_OCCURRENCES,
        agents: located.agents,
      };
    },
  });
}
