import type { Hit, SearchResult } from "@backtrail/memory";
import { memo } from "react";
import { counted, day, dayAndClock } from "../kit/format";

const BINS = 48;
const TWO_DAYS = 2 * 86_400_000;

/** When the listed hits happened. A bar leads to the first of its hits in the list. */
export const Histogram = memo(function Histogram({ found }: { found: SearchResult }) {
  const timed = found.results
    .flatMap((result) => result.hits)
    .map((hit) => ({ hit, time: Date.parse(hit.timestamp ?? "") }))
    .filter(({ time }) => !Number.isNaN(time));
  const times = timed.map(({ time }) => time);
  const [oldest, newest] = [Math.min(...times), Math.max(...times)];
  if (!(newest > oldest)) return null;

  const bins = [
    ...Map.groupBy(timed, ({ time }) => Math.round(((time - oldest) / (newest - oldest)) * (BINS - 1))),
  ];
  const highest = Math.max(...bins.map(([, hits]) => hits.length));
  const label = newest - oldest < TWO_DAYS ? dayAndClock : day;
  return (
    <figure className="histogram" aria-label="The listed hits over time">
      <div style={{ gridTemplateColumns: `repeat(${BINS}, 1fr)` }}>
        {bins
          .sort(([a], [b]) => a - b)
          .map(([bin, hits]) => {
            const name = `${label(hits[0]?.time)}: ${counted(hits.length, "hit")}`;
            return (
              <button
                key={bin}
                type="button"
                style={{ gridColumn: bin + 1 }}
                title={name}
                aria-label={name}
                onClick={() => jumpTo(hits[0]?.hit)}
              >
                <i style={{ height: `${(hits.length / highest) * 100}%` }} />
              </button>
            );
          })}
      </div>
      <figcaption className="spread quiet">
        <span>{label(oldest)}</span>
        <span>{label(newest)}</span>
      </figcaption>
    </figure>
  );
});

function jumpTo(hit: Hit | undefined): void {
  const link = document.querySelector<HTMLElement>(`[data-ref="${CSS.escape(hit?.ref ?? "")}"]`);
  link?.scrollIntoView({ block: "center" });
  link?.focus({ preventScroll: true });
}
