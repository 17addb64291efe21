import type { Outline } from "@backtrail/memory";
import { parseLocation } from "@backtrail/schema";
import { MessagesSquare } from "lucide-react";
import { use, useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef } from "react";
import { change, currentAddress } from "../app/address";
import { useKeys } from "../kit/keys";
import { useRows } from "../kit/rows";
import { State } from "../kit/states";
import { bestMatch, useHighlights } from "../text/highlights";
import { ReadingContext } from "./reading";
import { Turn } from "./Turn";

/** The height, in pixels, of the bars that cover the top of the window. */
const COVERED = 104;
const SETTLE_MS = 150;
const HOLD_MS = 600;
const READER_INPUTS = ["wheel", "touchmove", "pointerdown", "keydown"] as const;

/** @param visit - Changes when the reader is sent to another place. Null while that is being looked up. */
export function TurnList({ outline, visit }: { outline: Outline; visit: string | null }) {
  const { turns } = outline;
  const { matcher } = use(ReadingContext);
  const hit = useMemo(() => parseLocation(outline.location ?? ""), [outline.location]);
  const { virtualizer, rows, listProps } = useRows({ count: turns.length, height: 520, overscan: 1 });
  const list = listProps.ref;
  useHighlights(list, matcher);

  // Turns load and change size around the place of arrival, so it is held in view until the reader moves.
  const held = useRef<{ row: number; isHit: boolean } | null>(null);
  const hold = useEffectEvent((): void => {
    if (!held.current) return;
    const { row, isHit } = held.current;
    const turn = list.current?.querySelector(`[data-index="${row}"]`);
    if (!turn) return void scrollTo(0, (virtualizer.measurementsCache[row]?.start ?? 0) - COVERED);
    // In a tool call, the input or the result is marked as well as the call itself.
    const block = isHit ? [...turn.querySelectorAll("[data-hit]")].at(-1) : undefined;
    const { top } = (
      (block && matcher && bestMatch(block, matcher)) ??
      block ??
      turn
    ).getBoundingClientRect();
    const turnTop = turn.getBoundingClientRect().top - COVERED;
    // The turn's prompt stays in view if the hit still fits.
    const wanted = Math.max(turnTop, top - innerHeight * 0.55);
    scrollTo(0, row === 0 && top + scrollY < innerHeight * 0.7 ? 0 : scrollY + wanted);
  });
  const arrive = useEffectEvent(() => {
    // The address also records how far the reader has scrolled since.
    const { turn: scrolledTo } = currentAddress();
    const number = scrolledTo === undefined ? hit?.turn : Number(scrolledTo);
    const row = turns.findIndex((turn) => turn.turnIndex === number);
    held.current = row < 0 ? null : { row, isHit: number === hit?.turn };
    hold();
  });
  useLayoutEffect(() => {
    if (visit !== null) arrive();
  }, [visit]);
  useLayoutEffect(() => {
    hold();
    // Dragging the scroll bar sends no input in some browsers, so the hold also ends once all has settled.
    const timer = setTimeout(() => {
      if (!list.current?.querySelector("[aria-busy=true]")) held.current = null;
    }, HOLD_MS);
    return () => clearTimeout(timer);
  });

  const rowAtTop = () => virtualizer.getVirtualItemForOffset(scrollY + COVERED + 8)?.index ?? 0;
  const record = useEffectEvent(() => {
    const row = rowAtTop();
    if (!held.current) change({ turn: `${turns[row]?.turnIndex ?? 0}` }, { replace: true });
  });
  useEffect(() => {
    const stop = new AbortController();
    const options = { signal: stop.signal, passive: true, capture: true };
    let timer: ReturnType<typeof setTimeout> | undefined;
    const onScroll = () => {
      clearTimeout(timer);
      timer = setTimeout(record, SETTLE_MS);
    };
    const release = () => {
      held.current = null;
    };
    const onJump = () => arrive();
    for (const input of READER_INPUTS) addEventListener(input, release, options);
    addEventListener("scroll", onScroll, { ...options, capture: false });
    addEventListener(JUMP, onJump, options);
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, []);

  const step = (by: number) => {
    const turn = turns[rowAtTop() + by];
    if (turn) jumpToTurn(turn.turnIndex);
  };
  useKeys({ j: () => step(1), k: () => step(-1) }, "view");

  return (
    <div {...listProps}>
      {rows.map(({ index }) => {
        const turn = turns[index];
        return (
          turn && (
            <div key={index} data-index={index} ref={virtualizer.measureElement}>
              <Turn
                outline={turn}
                hit={hit?.turn === turn.turnIndex && hit.field ? hit : null}
                forkedFrom={
                  turn.inherited && !turns[index + 1]?.inherited ? outline.session.parentSessionId : null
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
