import type { Stats } from "@backtrail/memory";
import { compact, grouped, monthName } from "../kit/format";
import { allTokens } from "../kit/tokens";

const MONTHS = 12;

export function TokenChart({ days }: { days: Stats["days"] }) {
  const last = days.at(-1);
  if (!last) return null;
  const byMonth = Map.groupBy(days, ({ day }) => day.slice(0, 7));
  const months = Array.from({ length: MONTHS }, (_, at) => {
    const start = new Date(`${last.day.slice(0, 7)}-01`);
    start.setUTCMonth(start.getUTCMonth() - MONTHS + 1 + at);
    const month = start.toISOString().slice(0, 7);
    const total = (byMonth.get(month) ?? []).reduce((sum, { tokens }) => sum + allTokens(tokens), 0);
    return { month, total };
  });
  const most = Math.max(1, ...months.map(({ total }) => total));
  return (
    <section>
      <h2 className="caption">Tokens by month</h2>
      <ol className="months">
        {months.map(({ month, total }) => (
          <li key={month} title={`${month}: ${grouped(total)}`}>
            <small>{monthName(`${month}-01T00:00`)}</small>
            <i style={{ height: (total / most) * 96 }} />
            <small className={total === most ? undefined : "wide-only"}>{total > 0 && compact(total)}</small>
          </li>
        ))}
      </ol>
    </section>
  );
}
