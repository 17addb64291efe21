import type { EventInput, Part } from "@backtrail/schema";
import { hash } from "@backtrail/schema";
import { stringOf, type ToolCallPart, type ToolResultPart } from "../calls/input.js";
import { endOf, isWaiting, scriptOf } from "../calls/shell-runs.js";
import { callsOf, optionOf, UNKNOWN } from "../shell/program-calls.js";
import { actionId } from "./id.js";

/** What is known of a pull request. */
export interface PullRequest {
  /** `linked`: the client tied the session to it, and no call is known to have opened it. */
  action: "opened" | "merged" | "linked";
  number?: number;
  url?: string;
  title?: string;
  branch?: string;
}

const ADDRESS = String.raw`https?://[^\s/"']+/([\w.-]+/[\w.-]+)/pull/(\d{1,9})`;
const URL_IN_TEXT = new RegExp(ADDRESS);
/** `gh` prints the address alone on a line. A wrapper may put a few words before it. */
const CREATED = new RegExp(String.raw`^(?:(?:ok|✓|created)\b[^\n]{0,60}? )?(${ADDRESS})[ \t]*$`, "gim");
const MERGED = /erged pull request (?:([\w.-]+\/[\w.-]+))?#(\d+) \((.*)\)\s*$/m;
const NOT_MERGED =
  /^(?:X |GraphQL: |no pull requests found|FAILED\b)|not mergeable|already merged|will be (?:automatically merged|added to the merge queue)/m;
const TAKES_VALUE = /^(?:-[RtbFA]|--(?:repo|subject|body|body-file|author-email|match-head-commit))$/;

/** The `pull_request` event of a pull request, without an id. */
export function pullRequestEvent({ action, url, title, branch, ...rest }: PullRequest): EventInput {
  const [, repository, inUrl] = URL_IN_TEXT.exec(url ?? "") ?? [];
  const number = Number(inUrl) || rest.number;
  return {
    type: "pull_request",
    summary: `Pull request ${number ? `#${number} ` : ""}${action}${(title ?? url) ? `: ${title ?? url}` : ""}`,
    salience: action === "linked" ? 0.6 : 0.8,
    pr_action: action,
    ...(number && { pr_number: number }),
    ...(url && { url }),
    ...(repository && { repository }),
    ...(title && { title }),
    ...(branch && { git_branch: branch }),
  };
}

/** The event of a client's own note that a session belongs to a pull request. Other parts have none. */
export function linkEvents(part: Part, sessionId: string): EventInput[] {
  const url = part.type === "notification" ? part.pullRequest : undefined;
  if (!url) return [];
  return [
    { ...pullRequestEvent({ action: "linked", url }), event_id: actionId(hash(0, `${sessionId} ${url}`)) },
  ];
}

/** The pull requests that a call opened or merged, with `gh` or with a tool of GitHub's. */
export function pullRequestEvents(call: ToolCallPart, result: ToolResultPart): EventInput[] {
  if (call.name.endsWith("create_pull_request")) {
    const url = result.isError ? undefined : URL_IN_TEXT.exec(result.text)?.[0];
    const [title, branch] = [stringOf(call.input.title), stringOf(call.input.head ?? call.input.head_branch)];
    return url ? [pullRequestEvent({ action: "opened", url, title, branch })] : [];
  }
  const calls = pullRequestCallsOf(call);
  if (calls.length === 0) return [];
  // Where one exists already, `gh` prints its address too.
  const urls = Array.from(
    result.text.replace(/already exists:\s+\S+/g, "").matchAll(CREATED),
    ([, url]) => url,
  );
  const found = calls.flatMap(([verb, ...words]): PullRequest | [] => {
    if (verb === "merge") return isMerged(call, result, words) ? merged(words, result.text) : [];
    const url = urls.shift();
    const [title, branch] = [known(words, "--title", /^-t/), known(words, "--head", /^-H/)];
    return url ? { action: "opened", url, title, branch } : [];
  });
  return found.map(pullRequestEvent);
}

/** Whether a call may still open or merge a pull request, in the output that later calls fetch. */
export function awaitsPullRequest(call: Part, result: Part): boolean {
  if (call.type !== "toolCall" || result.type !== "toolResult") return false;
  return pullRequestCallsOf(call).length > 0 && endOf(call, result) === "unknown";
}

/** Whether a part is a call that fetches more output of an earlier command. */
export function fetchesOutput(call: Part): boolean {
  return call.type === "toolCall" && isWaiting(call);
}

function pullRequestCallsOf(call: ToolCallPart): string[][] {
  const script = scriptOf(call);
  if (!script.includes(" pr ")) return [];
  return callsOf("gh", script).flatMap(({ words: [group, ...words] }) =>
    group === "pr" &&
    /^(?:create|new|merge)$/.test(words[0] ?? "") &&
    !words.some((word) => /^(?:--help|-h|--dry-run|--disable-auto)$/.test(word))
      ? [words]
      : [],
  );
}

function known(words: readonly string[], long: string, short: RegExp): string | undefined {
  const value = optionOf(words, long, short);
  return value?.includes(UNKNOWN) ? undefined : value?.trim();
}

/** Without a terminal `gh` merges in silence. With `--auto` it may only have promised to. */
function isMerged(call: ToolCallPart, result: ToolResultPart, words: readonly string[]): boolean {
  if (MERGED.test(result.text) || /^failed to delete (?:local|remote) branch/m.test(result.text)) return true;
  return endOf(call, result) === "ok" && !words.includes("--auto") && !NOT_MERGED.test(result.text);
}

function merged(words: readonly string[], output: string): PullRequest | [] {
  const [, said, saidNumber, title] = MERGED.exec(output) ?? [];
  const target = words.find((word, at) => !word.startsWith("-") && !TAKES_VALUE.test(words[at - 1] ?? ""));
  const number = Number(/^#?(\d{1,9})$/.exec(target ?? "")?.[1] ?? saidNumber) || undefined;
  const given = URL_IN_TEXT.exec(target ?? "")?.[0];
  if (target?.includes(UNKNOWN) && !number) return [];
  const repository = known(words, "--repo", /^-R/)?.replace(/^https?:\/\//, "") ?? said;
  const host = repository?.split("/").length === 2 ? "github.com/" : "";
  const url = given ?? (repository && number ? `https://${host}${repository}/pull/${number}` : undefined);
  return { action: "merged", number, url, title, branch: given || number ? undefined : target };
}
