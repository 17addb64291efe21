import type { Stats } from "@backtrail/memory";
import { scaleQuantile } from "d3-scale";
import { useEffect, useRef } from "react";
import { change, Link } from "../app/address";
import { Select } from "../kit/controls";
import { counted, day as dayName, monthName } from "../kit/format";

const WEEKS = 53;
const DAY = 86_400_000;

/** Days are counted in UTC here, where each is as long as the next. Their names are the reader's own. */
export function Calendar({ days, year, fp }: { days: Stats["days"]; year?: string; fp?: string }) {
  const years = [...new Set(days.map(({ day }) => day.slice(0, 4)))].reverse();
  const last = Date.parse(year && years.includes(year) ? `${year}-12-31` : (days.at(-1)?.day ?? ""));
  const sinceMonday = (new Date(last).getUTCDay() + 6) % 7;
  const count = Number.isNaN(last) ? 0 : (WEEKS - 1) * 7 + sinceMonday + 1;
  const names = Array.from({ length: count }, (_, at) =>
    new Date(last - (count - 1 - at) * DAY).toISOString().slice(0, 10),
  );
  const byName = new Map(days.map((each) => [each.day, each]));
  const levelOf = scaleQuantile([...new Set(days.map(({ turns }) => turns))], [1, 2, 3, 4]);
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => void frame.current?.scrollTo(frame.current.scrollWidth, 0), []);

  return (
    <section>
      <header className="spread">
        <h2 className="caption">Turns by day</h2>
        {years.length > 1 && (
          <Select
            label="Year"
            value={year}
            options={[["", "Latest year"], ...years.map((each) => [each, each] as const)]}
            onChange={(year) => change({ year })}
          />
        )}
      </header>
      <div className="calendar" ref={frame}>
        <div>
          {names.map((name, at) => {
            const work = byName.get(name);
            const style = { gridArea: `${(at % 7) + 2} / ${Math.floor(at / 7) + 1}` };
            if (!work) return <i key={name} style={style} />;
            const label = `${dayName(`${name}T00:00`)}: ${counted(work.turns, "turn")} in ${counted(work.sessions, "session")}`;
            return (
              <Link
                key={name}
                to={{ view: "sessions", on: name, fp }}
                style={style}
                data-level={levelOf(work.turns)}
                title={label}
                aria-label={label}
              />
            );
          })}
          {names.map(
            (name, at) =>
              name.endsWith("-01") &&
              at < count - 14 && (
                <small key={name} style={{ gridArea: `1 / ${Math.floor(at / 7) + 1} / auto / span 3` }}>
                  {monthName(`${name}T00:00`)}
                </small>
              ),
          )}
        </div>
      </div>
    </section>
  );
}
