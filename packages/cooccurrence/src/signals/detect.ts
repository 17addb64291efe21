import { activeCalls } from "./calls.js";
import { SIGNALS } from "./catalogue.js";
import { formsOf } from "./forms.js";

/**
 * A command that ran, or a file that changed. `calls` are the command's program calls, as `programCalls` of
 * `@backtrail/activity` gives them. Without them, the command is read as a plain list of calls.
 */
export type SignalSource = { command: string; calls?: readonly string[] } | { file: string };

/** A signal that fired. */
export interface Firing {
  signal: string;
  /** The other signals that fired on the very same program call or file, every time. */
  companions: string[];
}

/**
 * Makes a function that finds the signals of commands and changed files.
 *
 * @param own - More signals by name. Each is tested on whole commands and on paths, and replaces a built-in one of that name.
 * @example
 * createSignalDetector()([{ command: "terraform apply" }]); // [{ signal: "terraform", companions: [] }]
 */
export function createSignalDetector(
  own: Readonly<Record<string, RegExp>> = {},
): (sources: Iterable<SignalSource>) => Firing[] {
  const builtIn = SIGNALS.filter(({ name }) => !Object.hasOwn(own, name));
  const custom = Object.entries(own);
  // `search` ignores the position that a global pattern remembers.
  const ownIn = (text: string) =>
    custom.flatMap(([name, pattern]) => (text.search(pattern) >= 0 ? name : []));
  const builtInOf = (kind: "command" | "file", texts: readonly string[]) =>
    builtIn.filter((signal) => texts.some((text) => signal[kind]?.test(text))).map(({ name }) => name);

  function groupsOf(source: SignalSource): string[][] {
    if ("file" in source) return [[...builtInOf("file", [source.file]), ...ownIn(source.file)]];
    const groups = activeCalls(source.calls ?? source.command).map((call) => [
      ...builtInOf("command", formsOf(call)),
      ...ownIn(call),
    ]);
    const spanning = ownIn(source.command).filter((name) => !groups.some((group) => group.includes(name)));
    return [...groups, spanning];
  }

  return (sources) =>
    mergeFirings(
      [...sources]
        .flatMap(groupsOf)
        .flatMap((group) =>
          group.map((signal) => ({ signal, companions: group.filter((other) => other !== signal) })),
        ),
    );
}

/** One firing for each signal, with the companions that all of its firings have. */
export function mergeFirings(firings: Iterable<Firing>): Firing[] {
  const merged = new Map<string, string[]>();
  for (const { signal, companions } of firings) {
    const known = merged.get(signal);
    if (known?.length !== 0)
      merged.set(signal, known?.filter((other) => companions.includes(other)) ?? companions);
  }
  return Array.from(merged, ([signal, companions]) => ({ signal, companions }));
}
