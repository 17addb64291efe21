const whole = new Intl.NumberFormat("en");
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export const grouped = (count: number) => whole.format(count);
export const compact = (count: number) => short.format(count);
export const counted = (count: number, noun: string) =>
  `${grouped(count)} ${count === 1 ? noun : `${noun}s`}`;

export function bytes(count: number): string {
  const power = Math.min(Math.max(Math.floor(Math.log10(count) / 3), 1), 3);
  return `${Number((count / 1000 ** power).toFixed(1))} ${["KB", "MB", "GB"][power - 1]}`;
}

export function duration(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 60_000) return `${Math.round(ms / 1000)} s`;
  if (minutes < 90) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / 1440)} days`;
}

type Moment = string | number | Date | null | undefined;

/** A formatter in the reader's own zone. It gives nothing for an unknown time. */
function timeFormat(options: Intl.DateTimeFormatOptions): (moment: Moment) => string {
  const format = new Intl.DateTimeFormat("en", { hourCycle: "h23", ...options });
  return (moment) => {
    const date = new Date(moment ?? "");
    return Number.isNaN(date.getTime()) ? "" : format.format(date);
  };
}

export const day = timeFormat({ dateStyle: "medium" });
export const longDay = timeFormat({ dateStyle: "full" });
export const monthName = timeFormat({ month: "short" });
export const clock = timeFormat({ timeStyle: "short" });
export const dayAndClock = timeFormat({ dateStyle: "medium", timeStyle: "short" });

let names: Readonly<Record<string, string>> | undefined;

/** Whoever serves the page writes the names into it, so that the page needs no list of clients. */
export function providerName(provider: string): string {
  names ??= JSON.parse(
    document.querySelector<HTMLMetaElement>('meta[name="backtrail-providers"]')?.content ?? "{}",
  );
  return (names && Object.hasOwn(names, provider) && names[provider]) || provider;
}

/** `toolResult`, `git_commit` and `bug-fixes` as words. */
export const words = (name: string) =>
  name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/[_-]+/g, " ");

export const titleOf = (session: { title: string }) => session.title || "Untitled session";
