import type { Outline } from "@backtrail/memory";
import { parseLocation } from "@backtrail/schema";
import { MessagesSquare } from "lucide-react";
import { use, useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef } from "react";
import { change, currentAddress } from "../app/address";
import { COVERED, holdPlace, isReturning, placeFocus, whenSettled } from "../app/place";
import { useKeys } from "../kit/keys";
import { useRows } from "../kit/rows";
import { State } from "../kit/states";
import { bestMatch, matchesIn, useHighlights, usePaint } from "../text/highlights";
import { quotedIn } from "../text/quote";
import { hitOf, ReadingContext } from "./reading";
import { Turn } from "./Turn";

const SETTLE_MS = 150;

interface Props {
  outline: Outline;
  /** Changes when the reader is sent to another place. Null while that is being looked up. */
  visit: string | null;
  /** Which of that place's matches the find box is at. */
  match: number | null;
  /** Words that were drawn from that place. */
  quote: string | undefined;
}

export function TurnList({ outline, visit, match, quote }: Props) {
  const { turns } = outline;
  const { matcher } = use(ReadingContext);
  const hit = useMemo(() => parseLocation(outline.location ?? ""), [outline.location]);
  const { virtualizer, rows, listProps } = useRows({ count: turns.length, height: 520, overscan: 1 });
  const list = listProps.ref;
  useHighlights(list, matcher);
  const currentMatch = useMemo(() => {
    if (!matcher || match === null || visit === null) return null;
    return (root: Element) =>
      matchesIn(root.querySelectorAll("[data-hit]"), matcher)
        .slice(match, match + 1)
        .map(({ range }) => range);
  }, [matcher, match, visit]);
  usePaint(list, "current", currentMatch);
  const quoted = useMemo(
    () => (quote ? (root: Element) => quotedIn(root.querySelectorAll("[data-hit]"), quote) : null),
    [quote],
  );
  usePaint(list, "match", quoted);

  // Turns load and change size around the place of arrival, so it is held in view until the reader moves.
  const held = useRef<{ row: number; isHit: boolean; stop: AbortController } | null>(null);
  const lastHeld = useRef<{ row: number; scrollY: number } | null>(null);
  const release = useEffectEvent(() => {
    if (held.current) lastHeld.current = { row: held.current.row, scrollY };
    held.current?.stop.abort();
    held.current = null;
  });
  const hold = useEffectEvent((): void => {
    // A reader who comes back is only brought to the row, until what they were looking at is there.
    if (held.current && holdPlace()) release();
    if (!held.current) return;
    const { row, isHit } = held.current;
    const turn = list.current?.querySelector<HTMLElement>(`[data-index="${row}"] > .turn`);
    if (!turn) return void scrollTo(0, (virtualizer.measurementsCache[row]?.start ?? 0) - COVERED);
    const places = isHit ? [...turn.querySelectorAll<HTMLElement>("[data-hit]")] : [];
    const words = isHit && ((currentMatch ?? quoted)?.(turn)[0] ?? (matcher && bestMatch(places, matcher)));
    const { top } = (words || places[0] || turn).getBoundingClientRect();
    const turnTop = turn.getBoundingClientRect().top - COVERED;
    // The turn's prompt stays in view if the hit still fits.
    const wanted = Math.max(turnTop, top - innerHeight * (words ? 0.55 : 0.35));
    scrollTo(0, row === 0 && top + scrollY < innerHeight * 0.7 ? 0 : scrollY + wanted);
    // The focus comes along, unless the reader is working the find box or the list of turns.
    if (!isReturning() && !document.activeElement?.closest(".find, .contents")) placeFocus(places[0] ?? turn);
  });
  const arrive = useEffectEvent(() => {
    // The address also records how far the reader has scrolled since.
    const { turn: scrolledTo } = currentAddress();
    const number = scrolledTo === undefined ? hit?.turn : Number(scrolledTo);
    const row = turns.findIndex((turn) => turn.turnIndex === number);
    release();
    if (row < 0) return;
    held.current = { row, isHit: number === hit?.turn, stop: new AbortController() };
    whenSettled(() => release(), held.current.stop.signal);
    hold();
  });
  useLayoutEffect(() => {
    if (visit !== null) arrive();
  }, [visit]);
  useEffect(() => {
    // A turn renders by itself once it has loaded, and may keep its height.
    const observer = new MutationObserver(() => hold());
    if (list.current)
      observer.observe(list.current, { childList: true, subtree: true, attributeFilter: ["data-hit"] });
    return () => observer.disconnect();
  }, [list]);
  useLayoutEffect(() => hold());

  const rowAtTop = () => virtualizer.getVirtualItemForOffset(scrollY + COVERED + 8)?.index ?? 0;
  const record = useEffectEvent(() => {
    const row = rowAtTop();
    if (!held.current && !isReturning() && visit !== null)
      change({ turn: `${turns[row]?.turnIndex ?? 0}` }, { replace: true });
  });
  useEffect(() => {
    const stop = new AbortController();
    const options = { signal: stop.signal, passive: true };
    let timer: ReturnType<typeof setTimeout> | undefined;
    const onScroll = () => {
      clearTimeout(timer);
      timer = setTimeout(record, SETTLE_MS);
    };
    const onJump = () => arrive();
    addEventListener("scroll", onScroll, options);
    addEventListener(JUMP, onJump, options);
    return () => {
      stop.abort();
      clearTimeout(timer);
      release();
    };
  }, []);

  const step = (by: number) => {
    // Rows around the place of arrival may not be measured yet, so until the reader scrolls, steps count from that place.
    const from = lastHeld.current?.scrollY === scrollY ? lastHeld.current.row : rowAtTop();
    const turn = turns[from + by];
    if (turn) jumpToTurn(turn.turnIndex);
  };
  useKeys({ j: () => step(1), k: () => step(-1) }, "view");

  return (
    <div {...listProps} aria-busy={visit === null} data-scrolls-itself>
      {rows.map(({ index }) => {
        const turn = turns[index];
        const isHit = hit?.turn === turn?.turnIndex;
        return (
          turn && (
            <div key={index} data-index={index} ref={virtualizer.measureElement}>
              <Turn
                outline={turn}
                hit={isHit ? hitOf(outline) : null}
                visit={(isHit && visit) || ""}
                forkedFrom={
                  outline.agentId === null && turn.inherited && !turns[index + 1]?.inherited
                    ? outline.origin
                    : null
                }
              />
            </div>
          )
        );
      })}
      {turns.length === 0 && <State icon={MessagesSquare} title="Nothing has been said yet" />}
    </div>
  );
}

const JUMP = "backtrail-jump";

/** Scrolls the open conversation to a turn, or without one to the place that the address names. */
export function jumpToTurn(turn?: number): void {
  change({ turn: turn?.toString() }, { replace: true });
  dispatchEvent(new Event(JUMP));
}
