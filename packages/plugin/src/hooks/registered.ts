import { join } from "node:path";
import { HINT_KINDS, type HintKind } from "@backtrail/activity/hints";
import { readIfThere } from "@backtrail/schema/files";
import { dataDirectory, type Env } from "@backtrail/schema/log";
import { type HookClient, subscriptionsOf } from "./subscriptions.js";

/** This file exists for each client that `install` has given the plugin to. */
export function markOf(env: Env, client: string): string {
  return join(dataDirectory(env), "plugin", `in-${client}`);
}

/**
 * The content of a mark, by which `doctor` tells when config.json and the registered hooks have parted. It has a line
 * for each hook that only hints need: `+` if it is registered and else `-`, its event, and the kinds that need it.
 */
export function markText(client: HookClient, kinds: readonly HintKind[]): string {
  const registered = subscriptionsOf(client, kinds);
  return subscriptionsOf(client, HINT_KINDS)
    .filter(({ hints }) => hints)
    .map((each) => `${registered.includes(each) ? "+" : "-"} ${each.event} ${each.hints?.join(" ")}\n`)
    .join("");
}

export function hasHookBeforeCalls(env: Env, client: HookClient): boolean {
  return readIfThere(markOf(env, client))?.includes("+ PreToolUse") ?? false;
}
