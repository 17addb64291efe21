import * as z from "zod";

/** Keeps the fields that later releases add, while its type lists only the known ones. */
const object = z.looseObject as unknown as typeof z.object;
/** Shows that a value is Backtrail's own output, which is never indexed again. */
const marker = z.string();
const texts = z.array(z.string());
/** The wiki's folder. Null for one that lives in memory. */
const root = z.string().nullable();
const changes = {
  marker,
  root,
  /** When true, nothing was written, and the lists say what would be. */
  dryRun: z.boolean(),
  /** Paths of pages. */
  created: texts,
  updated: texts,
  removed: texts,
};
const page = {
  /** Its path in the wiki. */
  page: z.string(),
  /** `index`, `decisions`, `entity`, `topic` or `other`. */
  type: z.string(),
  title: z.string(),
};
const unit = {
  /** A session's id, or the absolute path of a Markdown file or folder. */
  unit: z.string(),
  /** A provider, `session-docs` or `arbitrary-md`. With `date` and `id`, it makes the key on pages. */
  kind: z.string(),
  id: z.string(),
  date: z.string(),
  title: z.string(),
  project: z.string(),
};

/** What `Memory.wikiBuild` returns. */
export const wikiBuildResultSchema = object({
  ...changes,
  /** How many sessions, events and documents the wiki draws on. */
  sources: z.number(),
  /** How many of them were new or changed, and so were read. */
  read: z.number(),
  warnings: texts,
});
/** What `Memory.wikiBuild` returns. */
export interface WikiBuildResult extends z.infer<typeof wikiBuildResultSchema> {}

/** What `Memory.wikiPages` returns. */
export const wikiPagesSchema = object({ marker, exists: z.boolean(), root, pages: z.array(object(page)) });
/** What `Memory.wikiPages` returns. */
export interface WikiPages extends z.infer<typeof wikiPagesSchema> {}

/** What `Memory.wikiShow` returns. */
export const wikiPageSchema = object({
  marker,
  ...page,
  ref: z.string(),
  /** The line that the ref named, counted from 1. */
  line: z.number().nullable(),
  markdown: z.string(),
  /** Everything that it cites. */
  refs: texts,
});
/** What `Memory.wikiShow` returns. */
export interface WikiPage extends z.infer<typeof wikiPageSchema> {}

/** What `Memory.wikiPending` returns. */
export const wikiPendingSchema = object({
  marker,
  /** Also those beyond the limit. */
  total: z.number(),
  /** Oldest first. `fromTurn` and `turns` say what is new in a session, and are null for a document. */
  units: z.array(object({ ...unit, fromTurn: z.number().nullable(), turns: z.number().nullable() })),
  warnings: texts,
});
/** What `Memory.wikiPending` returns. */
export interface WikiPending extends z.infer<typeof wikiPendingSchema> {}

/** What `Memory.wikiRead` returns. */
export const wikiDigestSchema = object({
  marker,
  ...unit,
  page: z.number(),
  pages: z.number(),
  /** Applying with it marks this page and those before as ingested. Null when that would mark nothing. */
  cursor: z.string().nullable(),
  /** The targets of a document's `[[links]]`. */
  references: texts,
  entries: z.array(
    object({
      ref: z.string(),
      /** `apply` takes it too, and writes the whole ref. */
      shortRef: z.string(),
      date: z.string(),
      /** Such as `turn 2` or `NOTES.md:Outcome`. */
      label: z.string(),
      /** `prompt` or `reply`; in a document `text`, `decision`, `open`, or `finding` for an extracted section. */
      role: z.string(),
      text: z.string(),
      files: texts,
      commits: texts,
    }),
  ),
});
/** What `Memory.wikiRead` returns. */
export interface WikiDigest extends z.infer<typeof wikiDigestSchema> {}

/** What `Memory.wikiInstructions` returns. */
export const wikiInstructionsSchema = object({
  /** What to record. */
  instructions: z.string(),
  /** They come from the wiki's `SCHEMA.md`. */
  isCustom: z.boolean(),
  /** The JSON that `wikiApply` takes. */
  format: z.string(),
});
/** What `Memory.wikiInstructions` returns. */
export interface WikiInstructions extends z.infer<typeof wikiInstructionsSchema> {}

/** What `Memory.wikiApply` returns. */
export const wikiApplyResultSchema = object({
  ...changes,
  /** Claims that are new. */
  added: z.number(),
  /** Claims that the wiki had already. */
  known: z.number(),
  conflicts: z.number(),
  /** The unit whose cursor moved. */
  unit: z.string().nullable(),
});
/** What `Memory.wikiApply` returns. */
export interface WikiApplyResult extends z.infer<typeof wikiApplyResultSchema> {}

/** What `Memory.wikiQuery` returns. */
export const wikiAnswerSchema = object({
  marker,
  question: z.string(),
  /** How many pages the wiki has. */
  pages: z.number(),
  answerable: z.boolean(),
  /** The best first. Empty unless `answerable`. */
  passages: z.array(
    object({
      page: z.string(),
      line: z.number(),
      text: z.string(),
      refs: texts,
      date: z.string().nullable(),
      /** The share of the question that it holds, from 0 to 1. */
      match: z.number(),
      /** Other pages that quote the same words. */
      alsoOn: texts,
    }),
  ),
  /** The pages of those passages. */
  sources: texts,
});
/** What `Memory.wikiQuery` returns. */
export interface WikiAnswer extends z.infer<typeof wikiAnswerSchema> {}

/** What `Memory.wikiCheck` returns. */
export const wikiCheckResultSchema = object({
  marker,
  root,
  pages: z.number(),
  citations: z.number(),
  /** `type` is `dead-link`, `unresolved-citation`, `uncited-claim` or `open-conflict`. */
  faults: z.array(object({ type: z.string(), page: z.string(), line: z.number(), text: z.string() })),
  warnings: texts,
});
/** What `Memory.wikiCheck` returns. */
export interface WikiCheckResult extends z.infer<typeof wikiCheckResultSchema> {}

/** What `Memory.importEphemeris` returns. */
export const ephemerisImportSchema = object({
  ...changes,
  /** The folder whose pages were copied. */
  from: z.string(),
  /** The keys of config.json's `wiki` section that gained something. */
  settings: texts,
  /** How many documents count as ingested. */
  cursors: z.number(),
  warnings: texts,
});
/** What `Memory.importEphemeris` returns. */
export interface EphemerisImport extends z.infer<typeof ephemerisImportSchema> {}
