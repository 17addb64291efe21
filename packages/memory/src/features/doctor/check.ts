import type { DoctorCheck } from "./schemas.js";

const MOST_NAMED = 5;

/** Makes the findings about one topic. A problem cannot be made without its remedy. */
export function topic(name: string) {
  const problem =
    (status: "warning" | "damage") =>
    (message: string, remedy: string): DoctorCheck => ({ name, status, message, remedy });
  return {
    ok: (message: string): DoctorCheck => ({ name, status: "ok", message, remedy: null }),
    warning: problem("warning"),
    damage: problem("damage"),
  };
}

/** The first few of a list. */
export function some(items: readonly string[]): string {
  const rest = items.length - MOST_NAMED;
  return items.slice(0, MOST_NAMED).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
