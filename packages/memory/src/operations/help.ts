import type { Declared, Option } from "@backtrail/schema/options";

/** A longer list shows only in the error for a wrong value. */
const MOST_CHOICES = 8;

/** The options that a front end offers. */
export function offeredOptions({ options = {} }: { options?: Declared }): [name: string, option: Option][] {
  return Object.entries(options).filter(([, option]) => !option.isLibraryOnly);
}

/** An option's help, with its choices and its default. */
export function describeOption({ help, choices = [], default: fallback }: Option): string {
  const isListed = choices.length > 0 && choices.length <= MOST_CHOICES;
  const listed = isListed ? `: ${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}` : "";
  return `${help}${listed}${fallback === undefined ? "" : ` (default: ${fallback})`}`;
}
