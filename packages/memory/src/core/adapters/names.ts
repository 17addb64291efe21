import { builtInAdapters } from "@backtrail/adapters";

/** The name that people know each built-in provider by, such as `Claude Code` for `claude`. */
export async function providerNames(): Promise<Record<string, string>> {
  const names = builtInAdapters.map(async (adapter) => [
    adapter.id,
    (await adapter.loadClient?.())?.name ?? adapter.id,
  ]);
  return Object.fromEntries(await Promise.all(names));
}
