import { SemanticError } from "./error.js";

/** The longest delay that Node's timers accept. */
const LARGEST = 2 ** 31 - 1;

/** Returns a numeric option, or throws if it is not a whole number of at least `least`. */
export function wholeNumber(name: string, value: number, least = 1): number {
  if (Number.isInteger(value) && value >= least && value <= LARGEST) return value;
  throw new SemanticError(
    "invalid_option",
    `${name} must be a whole number from ${least} to ${LARGEST}, but is ${value}.`,
  );
}

/** Parses the address of a server. The message never repeats it, since it may hold a password. */
export function serverUrl(name: string, text: string, example: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new SemanticError("invalid_option", `${name} must be an http or https URL, such as ${example}.`);
}

/** Returns an API key, or throws if it cannot be sent in a header. */
export function headerSafeKey(apiKey: string | undefined): string | undefined {
  const key = apiKey?.trim();
  if (!key || /^[ -~]+$/.test(key)) return key || undefined;
  throw new SemanticError(
    "invalid_option",
    "The API key holds a line break or a character that is not ASCII.",
  );
}
