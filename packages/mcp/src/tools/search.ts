import type { Hit, SearchResult, SessionHits } from "@backtrail/memory";
import { counted, details, grouped, localDay, oneLine, outcomeText } from "@backtrail/memory/internal/text";
import * as z from "zod";
import { defineTool } from "../tool.js";
import { FILTERS, limit, MARKS, oneOrMore } from "./arguments.js";

const flag = (meaning: string) => z.boolean().optional().describe(meaning);

export const search = defineTool({
  name: "search",
  title: "Search past sessions",
  description:
    "Search everything that Claude Code, Codex and Copilot CLI said or did before: prompts, replies, commands, their output, commits and notes. Use it when the user refers to earlier work, when an error looks familiar, or before redoing something. Each hit has a ref for the context tool.",
  input: {
    query: z.string().describe('Words or a question. Also "a phrase", prefix* and -excluded'),
    ...FILTERS,
    ...MARKS,
    kind: oneOrMore(z.string())
      .optional()
      .describe("prompt, reply, thinking, toolInput, toolResult, summary, event or wiki"),
    type: oneOrMore(z.string()).optional().describe("Only events of this type, such as git_commit"),
    shape: oneOrMore(z.string())
      .optional()
      .describe("Only commits: bootstrap, construct, surgical or rework"),
    source: oneOrMore(z.string()).optional().describe("Only hits found by keyword, semantic or both"),
    intent: oneOrMore(z.string()).optional().describe("What the turn's prompt asked for, such as bug-fixes"),
    branch: z.string().optional().describe("Only turns on this git branch"),
    session: z.string().optional().describe("Only this session"),
    family: z.string().optional().describe("Only this session, its ancestors and its descendants"),
    excludeSession: oneOrMore(z.string()).optional().describe("Not these sessions"),
    includeCurrent: flag("Also the turns that you still have in view"),
    fresh: flag("Not the hits that you have been shown"),
    limit: limit("The most hits. Default: 10"),
    sessionLimit: limit("The most sessions"),
    hitsPerSession: limit("The most hits from one session"),
    caseSensitive: flag("Match case as typed"),
    sort: z.enum(["relevance", "recent"]).optional(),
    outcomes: flag("Say whether each hit's change has held in git"),
    explain: flag("Show each score by part"),
    mode: z.enum(["keyword", "semantic", "hybrid"]).optional().describe("The last two need an embedder"),
    exact: flag("Scan the whole archive for the query as a substring (slower)"),
    regex: flag("Scan the whole archive for the query as a regular expression (slower)"),
  },
  async run({ query, ...options }, { memory, signal }) {
    const found = await memory.search(query, { ...options, signal });
    const { returnedHits, totalHits, coverage } = found;
    const total = `${coverage.estimated ? "at most " : ""}${counted(totalHits, "hit")}`;
    const share = returnedHits < totalHits ? `${returnedHits} of ${total}` : total;
    const heading = `${returnedHits > 0 ? share : "No hits"} in ${counted(found.sessionsSearched, "session")}`;
    return {
      text: [heading, ...remarksOn(found), ...found.results.flatMap(sessionLines)].join("\n"),
      count: returnedHits,
      hint:
        returnedHits > 0
          ? "Open a ref with the context tool."
          : `Try other words${options.exact || options.regex ? "" : ", or exact: true for a substring"}.`,
    };
  },
});

function remarksOn({ confidence, returnedHits, totalHits, ...found }: SearchResult): string[] {
  const { hiddenByFilters, notices, stale } = found.coverage;
  const missing = found.missingWords
    .slice(0, 8)
    .map(({ word, suggestions }) => details(oneLine(word, 60), suggestions[0] && `try ${suggestions[0]}`));
  const projects = found.facets.projects.slice(0, 4).map(({ name, count }) => `${name} (${count})`);
  const isSure = returnedHits > 0 && confidence === "strong";
  return [
    // The first notice of a stale search says that it is, which the server says better.
    ...notices.slice(stale ? 1 : 0),
    returnedHits > 0 && confidence === "weak" && "Weak match: no one place holds all of the query.",
    returnedHits > 0 && confidence === "none" && "No good match: do not take these as the answer.",
    found.excluded.length > 0 &&
      `Excluded: ${found.excluded.join(", ")}. Put it in double quotes to find it.`,
    missing.length > 0 && `Found nowhere: ${missing.join("; ")}.`,
    !isSure &&
      hiddenByFilters > 0 &&
      `Left out: ${counted(hiddenByFilters, "hit")} that the filters hide or that you still have in view.`,
    returnedHits < totalHits && projects.length > 1 && `By project: ${projects.join(", ")}.`,
  ].filter((remark) => typeof remark === "string");
}

function sessionLines({ title, project, provider, sessionId, hits }: SessionHits): string[] {
  const name = oneLine(title, 70) || (sessionId === null ? "Events" : "Untitled");
  return [
    "",
    `# ${details(hits[0]?.kind === "wiki" && "Wiki", name, project, provider)}`,
    ...hits.flatMap(hitLines),
  ];
}

function hitLines(hit: Hit): string[] {
  const score = Object.entries(hit.explain ?? {})
    .filter(([, value]) => value !== 0)
    .map(([name, value]) => `${name} ${value.toPrecision(2)}`);
  const label = details(
    hit.shortRef,
    localDay(hit.timestamp),
    hit.toolName ?? hit.eventType,
    hit.agentName && `agent ${oneLine(hit.agentName, 30)}`,
    hit.abandoned && "abandoned",
    hit.duplicateCount !== undefined && `and ${grouped(hit.duplicateCount)} like it`,
    score.join(" + "),
  );
  const { snippet, outcome, supersededBy: later } = hit;
  const lines = [
    snippet,
    outcome && outcomeText(outcome),
    later && `Superseded by ${later.ref}: ${oneLine(later.title, 80)}`,
  ];
  return [label, ...lines.flatMap((line) => (line ? `  ${line}` : []))];
}
