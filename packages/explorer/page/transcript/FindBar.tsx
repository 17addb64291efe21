import type { Hit } from "@backtrail/memory";
import { parseLocation } from "@backtrail/schema";
import { ChevronDown, ChevronUp, Search } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, useRef } from "react";
import { useApi } from "../api/queries";
import { type Address, change } from "../app/address";
import { Select } from "../kit/controls";
import { useDraft } from "../kit/draft";
import { KINDS } from "../search/facets";
import { jumpToTurn } from "./TurnList";

const MOST_MATCHES = 500;
const PAUSE_MS = 200;

const STEPS = [
  ["", "Fold steps"],
  ["open", "Open steps"],
  ["hidden", "Talk only"],
] as const;

/** In the order of the page, sub-agents last. */
function inOrder(hits: readonly Hit[]): Hit[] {
  const placed = hits.map((hit) => ({ hit, ...parseLocation(hit.location) }));
  placed.sort(
    (a, b) =>
      (a.agentId ?? "").localeCompare(b.agentId ?? "") ||
      (a.turn ?? 0) - (b.turn ?? 0) ||
      (a.hit.timestamp ?? "").localeCompare(b.hit.timestamp ?? ""),
  );
  return placed.map(({ hit }) => hit);
}

/** The browser's own find sees only the turns in view, so this one scans the session on the server. */
export function FindBar({ sessionId, address }: { sessionId: string; address: Address }) {
  const { find = "", transcript, steps } = address;
  const isTyped = useRef(false);
  const commit = (text: string) => {
    isTyped.current = true;
    change({ find: text }, { replace: true });
  };
  const [draft, setDraft] = useDraft(find, commit, PAUSE_MS);
  const scan = { q: find, session: sessionId, exact: true, kind: KINDS, limit: MOST_MATCHES };
  const { data, error } = useApi("search", scan, { enabled: find.trim() !== "" });
  // A hit in an inherited turn is addressed to the ancestor, but is shown here.
  const refs = useMemo(() => {
    const hits = inOrder(data?.results.flatMap((result) => result.hits) ?? []);
    return [
      ...new Set(hits.map(({ ref }) => ref.replace(/(?<=\/\/)[^/]+/, () => encodeURIComponent(sessionId)))),
    ];
  }, [data, sessionId]);
  const at = refs.indexOf(transcript ?? "");

  function step(by: number) {
    const next = at < 0 ? refs.at(Math.min(by, 0)) : refs.at((at + by) % refs.length);
    if (!next) return;
    if (next === transcript) jumpToTurn();
    else change({ transcript: next, turn: undefined, uuid: undefined }, { replace: true });
  }
  const goToFirst = useEffectEvent(() => step(0));
  useEffect(() => {
    if (!isTyped.current || refs.length === 0) return;
    isTyped.current = false;
    goToFirst();
  }, [refs]);

  const total = `${refs.length}${data?.returnedHits === MOST_MATCHES ? "+" : ""}`;
  return (
    <search className="find">
      <label className="field">
        <Search />
        <input
          type="search"
          aria-label="Find in this session"
          placeholder="Find in this session"
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          onKeyDown={(event) => event.key === "Enter" && step(event.shiftKey ? -1 : 1)}
        />
        <span role="status" className="quiet">
          {error?.message ??
            (data && (refs.length === 0 ? "No match" : at < 0 ? `${total} found` : `${at + 1} of ${total}`))}
        </span>
      </label>
      <button
        type="button"
        className="icon"
        aria-label="Previous match"
        disabled={refs.length === 0}
        onClick={() => step(-1)}
      >
        <ChevronUp />
      </button>
      <button
        type="button"
        className="icon"
        aria-label="Next match"
        disabled={refs.length === 0}
        onClick={() => step(1)}
      >
        <ChevronDown />
      </button>
      <Select
        label="Thinking and tool calls"
        value={steps}
        options={STEPS}
        onChange={(value) => change({ steps: value }, { replace: true })}
      />
    </search>
  );
}
