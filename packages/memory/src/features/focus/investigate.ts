import { headline, parseQuery } from "@backtrail/ranking";
import { BacktrailError, parseRef, RECALL_START } from "@backtrail/schema";
import { usageError } from "@backtrail/schema/options";
import type { Core } from "../../core/core.js";
import { projectFilter } from "../../core/options/filters.js";
import { listOf } from "../../core/options/values.js";
import type { Workspace } from "../../core/workspace.js";
import { record } from "../../read/events/record.js";
import type { QuietSearch } from "../../search/search.js";
import { investigationOf, investigationsIn, openIn } from "./investigations.js";
import { type InvestigateOptions, investigateOptions } from "./options.js";
import { noteSessionOf } from "./place.js";
import type { InvestigateResult } from "./schemas.js";

const OUTCOMES = investigateOptions.outcome.choices ?? [];
const NEEDED = {
  symptom: "what was observed",
  cause: "what is wrong",
  mechanism: "how that leads to the symptom",
  disproof: "what observation would show it to be false",
} as const;
const EVASION = /^\P{L}*(?:unknown|unsure|not sure|none|n\/?a|tbd|todo)?\P{L}*$/iu;
const MOST_SIMILAR = 5;
const MOST_MENTIONS = 3;

export async function investigate(
  core: Core,
  search: QuietSearch,
  given: string | undefined,
  options: InvestigateOptions,
): Promise<InvestigateResult> {
  const symptom = given ?? "";
  const workspace = await core.readable();
  const none = { marker: RECALL_START, recorded: null, similar: [], mentions: [] };
  if ((options.resolve ?? options.outcome ?? options.evidence) !== undefined)
    return { ...none, recorded: await resolve(core, options) };
  const hypothesis = checkHypothesis(symptom, options);
  if (!symptom.trim())
    return {
      ...none,
      similar: workspace.read((view) => openIn(view, projectFilter(view.settings, options))),
    };

  const recalled = await recall(workspace, search, symptom, options.project);
  if (!hypothesis) return { ...none, ...recalled };
  const { fields } = workspace.read((view) => noteSessionOf(view, options));
  const event = await record(core, {
    type: "investigation",
    summary: `Investigating: ${symptom}`,
    salience: 0.8,
    ...fields,
    symptom,
    ...hypothesis,
  });
  return { ...none, ...recalled, recorded: investigationOf(event) };
}

/** Undefined when none of it is given. */
function checkHypothesis(symptom: string, options: InvestigateOptions) {
  const { cause, mechanism, disproof, layer, file } = options;
  if ((cause ?? mechanism ?? disproof ?? layer ?? file) === undefined) return undefined;
  const isSaid = (value: unknown) => typeof value === "string" && !EVASION.test(value);
  const lacking = Object.entries(NEEDED).filter(
    ([name]) => !isSaid({ ...options, symptom }[name as keyof typeof NEEDED]),
  );
  if (lacking.length > 0) {
    const named = lacking.map(([name, meaning]) => `a ${name} (${meaning})`).join(" and ");
    throw new BacktrailError("invalid_argument", `The hypothesis lacks ${named}. Nothing was recorded.`);
  }
  return {
    hypothesis: `Cause: ${cause}\nMechanism: ${mechanism}\nDisproof: ${disproof}`,
    cause,
    mechanism,
    disproof,
    root_cause_layer: layer,
    files: listOf(file),
  };
}

async function recall(
  workspace: Workspace,
  search: QuietSearch,
  symptom: string,
  project: string | undefined,
): Promise<Pick<InvestigateResult, "similar" | "mentions">> {
  // An error message has quotes and dashes that are no query syntax.
  const query = symptom.replace(/["*]|(?<!\S)-+/g, " ");
  const hitsOf = async (options: Parameters<QuietSearch>[1]) => {
    const found = await search(query, { ...options, project });
    return {
      isGood: found.confidence !== "none",
      hits: found.results.flatMap(({ hits }) => hits).sort((a, b) => b.score - a.score),
    };
  };
  const known = workspace.read((view) => investigationsIn(view, {}));
  const diagnoses =
    known.length > 0 ? (await hitsOf({ type: "investigation", limit: MOST_SIMILAR * 2 })).hits : [];
  const words = termsOf(query);
  const similar = diagnoses
    .flatMap((hit) => [hit.ref, ...(hit.duplicates ?? [])])
    .flatMap((ref) => known.find((each) => each.ref === ref) ?? [])
    .filter(
      (each) =>
        [...termsOf(`${each.symptom} ${each.hypothesis}`)].filter((word) => words.has(word)).length >=
        Math.min(2, words.size),
    );
  const talk = await hitsOf({
    kind: ["prompt", "reply", "toolResult"],
    limit: MOST_MENTIONS,
    hitsPerSession: 1,
  });
  return {
    similar: similar.slice(0, MOST_SIMILAR),
    mentions: talk.isGood
      ? talk.hits.map(({ snippet, timestamp, ref }) => ({ text: headline(snippet, 300), timestamp, ref }))
      : [],
  };
}

function termsOf(words: string): Set<string> {
  return new Set(
    parseQuery(words.replace(/["*-]/g, " ")).clauses.flatMap((clause) =>
      clause.tokens.flatMap((token) => token.terms),
    ),
  );
}

async function resolve(core: Core, options: InvestigateOptions) {
  const { resolve: given, outcome, evidence } = options;
  if (given === undefined)
    throw usageError(
      (named) => `${named("resolve")} must be given too: the id of the investigation that has ended.`,
    );
  if (outcome === undefined)
    throw usageError((named) => `${named("outcome")} must be one of ${OUTCOMES.join(", ")}.`);
  const ref = parseRef(given);
  const id = ref?.type === "event" ? ref.eventId : given;
  const { opened, fields } = core.workspace.read((view) => {
    const known = investigationsIn(view, {});
    const starting = known.filter((each) => each.id.startsWith(id));
    const found = known.find((each) => each.id === id) ?? (starting.length === 1 ? starting[0] : undefined);
    return {
      opened: view.snapshot.turns.event(view.snapshot.turns.partOfEvent(found?.id ?? "") ?? 0),
      fields: noteSessionOf(view, options).fields,
    };
  });
  if (!opened) {
    throw new BacktrailError(
      "event_not_found",
      `No one investigation has the id ${id}. \`backtrail investigate\` lists the open ones.`,
    );
  }
  const { project, project_id, cwd } = opened;
  const end = await record(core, {
    type: "investigation_outcome",
    summary: `${outcome[0]?.toUpperCase()}${outcome.slice(1)}: ${investigationOf(opened).symptom}`,
    salience: 0.8,
    playbook_id: opened.playbook_id,
    ...fields,
    ...(project && { project, project_id, cwd }),
    resolves: opened.event_id,
    outcome,
    evidence,
  });
  return investigationOf(opened, end);
}
