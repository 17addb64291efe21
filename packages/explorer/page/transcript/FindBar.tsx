import type { Outline } from "@backtrail/memory";
import { parseLocation } from "@backtrail/schema";
import { ChevronDown, ChevronUp, Search } from "lucide-react";
import { useEffect, useEffectEvent, useRef } from "react";
import { type Address, change, Link } from "../app/address";
import { Select } from "../kit/controls";
import { useDraft } from "../kit/draft";
import { grouped } from "../kit/format";
import { useOccurrences } from "./occurrences";
import { refTo } from "./reading";
import { jumpToTurn } from "./TurnList";

const PAUSE_MS = 200;

const STEPS = [
  ["", "Fold steps"],
  ["open", "Open steps"],
  ["hidden", "Talk only"],
] as const;

/** The browser's own find sees only the turns in view, and nothing that is folded. */
export function FindBar({ outline, address }: { outline: Outline; address: Address }) {
  const { find = "", transcript, steps } = address;
  // A link to a sub-agent brings the text along, but no place.
  const wantsFirst = useRef(find !== "" && outline.location === null && address.turn === undefined);
  const commit = (text: string) => {
    wantsFirst.current = true;
    change({ find: text, match: undefined }, { replace: true });
  };
  const [draft, setDraft] = useDraft(find, commit, PAUSE_MS);
  const { data, error } = useOccurrences(outline, find);
  const found = data?.text === find ? data : undefined;
  const occurrences = found?.occurrences ?? [];
  const at = occurrences.findIndex(
    ({ ref, match }) => ref === transcript && `${match + 1}` === address.match,
  );

  function step(by: number) {
    const turn = Number(address.turn ?? parseLocation(outline.location ?? "")?.turn ?? 0);
    // The first step starts from the turn that is being read.
    const ahead = Math.max(
      0,
      occurrences.findIndex((each) => each.turn >= turn),
    );
    const next = occurrences.at((at < 0 ? ahead + Math.min(by, 0) : at + by) % occurrences.length);
    if (!next) return;
    if (next === occurrences[at]) return jumpToTurn();
    change(
      { transcript: next.ref, match: `${next.match + 1}`, turn: undefined, uuid: undefined },
      { replace: true },
    );
  }
  const goToFirst = useEffectEvent(() => step(0));
  useEffect(() => {
    if (!wantsFirst.current || !found) return;
    wantsFirst.current = false;
    goToFirst();
  }, [found]);

  const total = `${grouped(occurrences.length)}${found?.hasMore ? "+" : ""}`;
  const where = outline.agentId === null ? "session" : "sub-agent";
  const agents = outline.agents.filter(({ agentId }) => found?.agents.includes(agentId));
  return (
    <search className="find">
      <label className="field">
        <Search />
        <input
          type="search"
          aria-label={`Find in this ${where}`}
          placeholder={`Find in this ${where}`}
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          onKeyDown={({ key, shiftKey, nativeEvent }) => {
            if (key !== "Enter" || nativeEvent.isComposing) return;
            if (draft === find) step(shiftKey ? -1 : 1);
            else commit(draft);
          }}
        />
        <span role="status" className="quiet">
          {error?.message ??
            (found &&
              (occurrences.length === 0 ? "No match" : at < 0 ? `${total} found` : `${at + 1} of ${total}`))}
        </span>
      </label>
      <button
        type="button"
        className="icon"
        aria-label="Previous match"
        disabled={occurrences.length === 0}
        onClick={() => step(-1)}
      >
        <ChevronUp />
      </button>
      <button
        type="button"
        className="icon"
        aria-label="Next match"
        disabled={occurrences.length === 0}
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
      {agents.length > 0 && (
        <p className="elsewhere quiet">
          Found in {agents.length === 1 ? "a sub-agent" : "sub-agents"}:
          {agents.map(({ agentId, name }) => (
            <Link key={agentId} to={{ transcript: refTo(outline.session.sessionId, { agentId }), find }}>
              {name ?? agentId}
            </Link>
          ))}
        </p>
      )}
    </search>
  );
}
