import * as z from "zod";
import { type BacktrailEvent, eventSchema } from "./envelope.js";

const text = z.string().optional();
const texts = z.array(z.string()).optional();
const count = z.int().nonnegative();

/**
 * The same event can be logged with more or fewer fields, so a type requires only the fields that it cannot do
 * without.
 */
function eventOf<const Type extends string, Fields extends z.ZodRawShape>(type: Type, fields: Fields) {
  return eventSchema.extend({ type: z.literal(type), ...fields });
}

function familyOf<const Prefix extends string, Fields extends z.ZodRawShape>(prefix: Prefix, fields: Fields) {
  return eventSchema.extend({ type: z.templateLiteral([prefix, z.string()]), ...fields });
}

const milestone = {
  description: text,
  git_branch: text,
  git_dirty_files: count.optional(),
  recent_commits: text,
  session_event_count: count.optional(),
};

const ruling = {
  rationale: text,
  source: text,
  count: count.optional(),
  replaces: text,
  replaced_by: text,
  accepted_ref: text,
};

/** A schema for each built-in event type. `milestone` and `memory` cover `milestone_*` and `memory_*`. */
export const eventSchemas = {
  research_fetch: eventOf("research_fetch", { url: text, prompt: text, category: text }),
  research_search: eventOf("research_search", { query: text }),
  search_result: eventOf("search_result", { url: z.string(), title: text, query: text, category: text }),
  tool_file_edit: eventOf("tool_file_edit", { tool: text, files: texts }),
  tool_bash: eventOf("tool_bash", { command: text }),
  git_push: eventOf("git_push", { command: text }),
  git_commit: eventOf("git_commit", {
    commit_hash: text,
    commit_type: text,
    commit_url: text,
    commit_action: text,
    authored_at: text,
    committed_at: text,
    parent_hash: text,
    squashed_commits: count.optional(),
    replaces: texts,
    replaced_by: text,
    author: text,
    url: text,
    files_changed: text,
    diff_shape: z
      .looseObject({
        files_new: count,
        files_modified: count,
        files_deleted: count,
        lines_added: count,
        lines_removed: count,
        commit_type: z.string().nullish(),
        quadrant: z.enum(["bootstrap", "construct", "surgical", "rework"]),
      })
      .nullish(),
  }),
  pull_request: eventOf("pull_request", {
    pr_action: z.enum(["opened", "merged", "linked"]).optional(),
    pr_number: count.optional(),
    url: text,
    title: text,
    repository: text,
    git_branch: text,
  }),
  decision: eventOf("decision", { ...ruling, files: texts }),
  rule: eventOf("rule", ruling),
  strike: eventOf("strike", { strikes: z.array(z.string()) }),
  milestone: familyOf("milestone_", milestone),
  milestone_session_wrapup: eventOf("milestone_session_wrapup", {
    ...milestone,
    decisions: texts,
    unresolved: texts,
    key_insight: text,
    digest: z.unknown().optional(),
  }),
  derived_compaction_summary: eventOf("derived_compaction_summary", {
    summary_hash: text,
    summary_truncated: z.boolean().optional(),
    compaction_trigger: text,
    canonical: z.boolean().optional(),
  }),
  investigation: eventOf("investigation", {
    symptom: text,
    hypothesis: text,
    cause: text,
    mechanism: text,
    disproof: text,
    root_cause_layer: text,
    files: texts,
  }),
  investigation_outcome: eventOf("investigation_outcome", {
    resolves: z.string(),
    outcome: z.enum(["confirmed", "refuted", "abandoned"]),
    evidence: text,
  }),
  knowledge_gap: eventOf("knowledge_gap", {
    query: text,
    unknown_entities: texts,
    project_filter: z.string().nullish(),
  }),
  memory: familyOf("memory_", { memory_name: text, memory_type: text, memory_path: text, body: text }),
  session_tag: eventOf("session_tag", { added: texts, removed: texts }),
  session_archive: eventOf("session_archive", { archived: z.boolean() }),
  prompt: eventOf("prompt", { display: text, prompt_intent: text }),
};

/** The schema of a type, of its family, or else the plain envelope. */
export function eventSchemaFor(type: string): z.ZodType<BacktrailEvent> {
  if (type.startsWith("milestone_") && type !== "milestone_session_wrapup") return eventSchemas.milestone;
  if (type.startsWith("memory_")) return eventSchemas.memory;
  const isBuiltIn = type !== "milestone" && type !== "memory" && Object.hasOwn(eventSchemas, type);
  return isBuiltIn ? eventSchemas[type as keyof typeof eventSchemas] : eventSchema;
}
