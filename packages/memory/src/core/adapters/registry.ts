import { builtInAdapters, type TranscriptAdapter } from "@backtrail/adapters";
import type { Adapters } from "./modules.js";

const BUILT_IN: Adapters = new Map(builtInAdapters.map((adapter) => [adapter.id, adapter]));
/** Like the modules that they come from, these belong to the thread. */
const loaded = new Map(BUILT_IN);

/** The built-in adapters, and those of these modules, by id. */
export async function loadAdapters(modules: readonly string[]): Promise<Adapters> {
  if (modules.length === 0) return BUILT_IN;
  const adapters = await (await import("./modules.js")).withModules(BUILT_IN, modules);
  for (const [id, adapter] of adapters) loaded.set(id, adapter);
  return adapters;
}

/** For code that has a stream and no settings. Its adapter was loaded before the stream was found. */
export function loadedAdapter(provider: string): TranscriptAdapter | undefined {
  return loaded.get(provider);
}
