import { timeOf } from "./fields.js";

const ISO_LENGTH = "2026-01-25T04:08:00.000Z".length;
const HOUR_LENGTH = "2026-01-25T04:".length;

/** Parses timestamps. `Date.parse` is the dearest step of reading a record, so it runs once for each hour. */
export class Clock {
  #hour = "";
  #hourStart = Number.NaN;

  timeOf(value: unknown): number | undefined {
    if (typeof value !== "string" || value.length !== ISO_LENGTH || value[19] !== "." || value[23] !== "Z") {
      return timeOf(value);
    }
    const hour = value.slice(0, HOUR_LENGTH);
    if (hour !== this.#hour) {
      this.#hour = hour;
      this.#hourStart = Date.parse(`${hour}00:00.000Z`);
    }
    const time =
      this.#hourStart + digits(value, 14, 16) * 60_000 + digits(value, 17, 19) * 1000 + digits(value, 20, 23);
    return Number.isNaN(time) ? undefined : time;
  }
}

function digits(text: string, start: number, end: number): number {
  let value = 0;
  for (let i = start; i < end; i++) {
    const digit = text.charCodeAt(i) - 48;
    if (digit < 0 || digit > 9) return Number.NaN;
    value = value * 10 + digit;
  }
  return value;
}
