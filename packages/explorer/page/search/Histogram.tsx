import type { SearchResult } from "@backtrail/memory";
import { memo } from "react";
import { change, currentAddress } from "../app/address";
import { counted, day, dayAndClock, grouped } from "../kit/format";
import { NO_PERIOD, spanIn, timeText } from "../kit/period";

const HOUR = 3_600_000;

/** Never beyond the period that is chosen, since a bar has counted only the hits inside that. */
function narrowTo(start: number, end: number): void {
  const chosen = spanIn(currentAddress());
  change({
    ...NO_PERIOD,
    since: timeText(Math.max(start, chosen.start)),
    before: timeText(Math.min(end, chosen.end)),
    limit: undefined,
  });
}

/** When all the hits happened. A bar narrows the search to its own. */
export const Histogram = memo(function Histogram({ found }: { found: SearchResult }) {
  const bars = (found.facets.histogram ?? []).map(({ since, before, count }) => ({
    start: Date.parse(since),
    end: Date.parse(before),
    count,
  }));
  const [first, last] = [bars[0], bars.at(-1)];
  if (!first || !last || first === last) return null;

  const highest = Math.max(...bars.map(({ count }) => count));
  const undated = bars.reduce((left, { count }) => left - count, found.totalHits);
  const share = (length: number) => `${(length / (last.end - first.start)) * 100}%`;
  const isByHour = first.end - first.start === HOUR;
  const label = isByHour ? dayAndClock : day;
  const lastOf = (end: number) => label(isByHour ? end : end - 1);
  return (
    <figure className="histogram" aria-label="All hits over time">
      <div>
        {bars.map(({ start, end, count }) => {
          const period = isByHour ? label(start) : [...new Set([label(start), lastOf(end)])].join(" to ");
          const name = `${period}: ${counted(count, "hit")}`;
          return (
            <button
              key={start}
              type="button"
              style={{ left: share(start - first.start), width: share(end - start) }}
              title={name}
              aria-label={name}
              onClick={() => narrowTo(start, end)}
            >
              <i style={{ height: `${(count / highest) * 100}%` }} />
            </button>
          );
        })}
      </div>
      <figcaption className="spread quiet">
        <span>{label(first.start)}</span>
        {undated > 0 && <span>and {grouped(undated)} without a date</span>}
        <span>{lastOf(last.end)}</span>
      </figcaption>
    </figure>
  );
});
