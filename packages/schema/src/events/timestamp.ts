/** Smaller numbers are read as seconds. As seconds this one is in the year 5138, and as milliseconds in 1973. */
const FIRST_EPOCH_MILLISECOND = 1e11;
const YEAR_10000 = 253_402_300_800_000;

/** An ISO time, or epoch seconds or milliseconds, as ISO in UTC. A time with no zone is taken as UTC. */
export function toTimestamp(value: unknown): string | undefined {
  const time = epochMilliseconds(value);
  return time >= 0 && time < YEAR_10000 ? new Date(time).toISOString() : undefined;
}

function epochMilliseconds(value: unknown): number {
  if (typeof value === "number") return value < FIRST_EPOCH_MILLISECOND ? Math.round(value * 1000) : value;
  if (typeof value !== "string") return Number.NaN;
  if (/^\d{9,}(?:\.\d+)?$/.test(value)) return epochMilliseconds(Number(value));
  const iso = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:Z|([+-]\d\d):?(\d\d)?)?)?$/i.exec(
    value,
  );
  if (!iso) return Number.NaN;
  const [, day, time = "00:00", hours = "+00", minutes = "00"] = iso;
  return Date.parse(`${day}T${time}${hours}:${minutes}`);
}
