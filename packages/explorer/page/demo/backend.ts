import type { Outline } from "@backtrail/memory";
import { formatLocation, parseRef, parseWikiRef } from "@backtrail/schema";
import { ApiError, type Parameters, requestPath } from "../api/request";
import type { ParametersOf } from "../api/routes";
import { refTo } from "../transcript/reading";
import { isAmong, isDuring } from "./filters";
import type { DemoHistory } from "./history";
import { createSearch } from "./search";

async function fetchJson<Value>(file: string): Promise<Value> {
  const response = await fetch(file);
  if (!response.ok) throw new ApiError("failed", `The demo's file ${file} is missing.`);
  return response.json();
}

/** Stands in for the server. It searches and filters here, and reads all else from recorded answers. */
export async function loadDemo(
  file: string,
): Promise<(name: string, parameters: Parameters) => Promise<unknown>> {
  const history = await fetchJson<DemoHistory>(file);
  const { marker, sessions, events, answers } = history;
  const { search, suggest } = createSearch(history);

  function recorded<Value>(name: string, parameters: Parameters): Promise<Value> {
    const answer = answers[requestPath(name, parameters)];
    if (answer) return fetchJson(answer);
    throw new ApiError(
      "not_found",
      "The static demo has not recorded this. `backtrail explore --demo` can answer it.",
    );
  }

  const live = {
    status: () => ({ revision: 0, ready: true, progress: null, busy: false, error: null, warnings: [] }),
    search,
    suggest,
    standup: () => ({ live: [] }),
    images: () => ({ marker, images: [] }),
    sessions: (asked: ParametersOf<"sessions">) =>
      sessions
        .filter(
          (each) =>
            isAmong(each.project, asked.project) && isDuring(each.timestamp, each.lastMessageAt, asked),
        )
        .slice(0, asked.limit),
    events: (asked: ParametersOf<"events">) =>
      (asked.type?.includes("rule") ? history.rules : events)
        .filter(
          (each) => isAmong(each.project, asked.project) && isDuring(each.timestamp, each.timestamp, asked),
        )
        .filter(({ type }) => asked.type?.some((family) => `${type}_`.startsWith(`${family}_`)) ?? true)
        .slice(0, asked.limit),
    context: ({ ref }: ParametersOf<"context">) => recorded("context", { ref }),
    async outline({ ref }: ParametersOf<"outline">) {
      const parsed = parseRef(ref);
      const { sessionId, location, anchor } =
        parsed?.type === "session" ? parsed : { sessionId: ref, location: null, anchor: null };
      const whole = sessions.find((each) => each.sessionId.startsWith(sessionId))?.sessionId ?? sessionId;
      const outline = await recorded<Outline>("outline", {
        ref: refTo(whole, { agentId: location?.agentId ?? null }),
      });
      return {
        ...outline,
        anchor,
        location: location && location.turn !== null ? formatLocation(location) : null,
      };
    },
    // The page counts for itself, so it is enough to name every turn.
    async locate({ ref }: ParametersOf<"locate">) {
      const { turns } = await recorded<Outline>("outline", { ref });
      return { marker, turns: turns.map(({ turnIndex }) => turnIndex), agents: [] };
    },
    "wiki/show": ({ page }: ParametersOf<"wiki/show">) =>
      recorded("wiki/show", { page: parseWikiRef(page)?.page ?? page }),
  };
  return async (name, parameters) =>
    Object.hasOwn(live, name)
      ? live[name as keyof typeof live](parameters as never)
      : recorded(name, parameters);
}
