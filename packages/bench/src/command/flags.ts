import { UsageError } from "./run.js";

/** Reads a flag that takes one of a few words. */
export function oneOf<Name extends string>(flag: string, value: string, names: readonly Name[]): Name {
  const name = names.find((each) => each === value);
  if (name === undefined) throw new UsageError(`${flag} takes ${names.join(", ")}, not "${value}".`);
  return name;
}

/** Reads a comma-separated flag. Left out, it means all of `names`. */
export function someOf<Name extends string>(
  flag: string,
  value: string | undefined,
  names: readonly Name[],
): Name[] {
  return value === undefined
    ? [...names]
    : [...new Set(value.split(",").map((each) => oneOf(flag, each, names)))];
}

/** Reads a flag that takes a whole number from 1 up. */
export function count(flag: string, value: string): number {
  if (!/^[1-9]\d*$/.test(value))
    throw new UsageError(`${flag} takes a whole number above 0, not "${value}".`);
  return Number(value);
}
