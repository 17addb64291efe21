export type { FilePattern } from "./catalog/file-filter.js";
export { type Lifecycles, STATES, tagName } from "./catalog/lifecycles.js";
export type { CitedPlace, PassageCatalog, PassageRecord } from "./catalog/passages.js";
export type { SessionFilter } from "./catalog/session-filter.js";
export type { SessionCatalog, SessionQuery, SessionRecord, SessionSummary } from "./catalog/sessions.js";
export type { PartRecord, TurnCatalog, TurnRecord } from "./catalog/turns.js";
export type { TurnWork, WorkCatalog } from "./catalog/work.js";
export type { EventCatalog, EventQuery } from "./events/catalog.js";
export { DIFF_SHAPES } from "./events/identity.js";
export type { PlacedRuling, RulingCatalog, RulingRecord } from "./events/rulings.js";
export type { TimelineItem } from "./events/session-timeline.js";
export type { Timeline } from "./events/timeline.js";
export type { LineageCatalog, TurnOutline } from "./link/catalog.js";
export type { Descent } from "./link/descent.js";
export type { TurnPosition } from "./link/forgotten-turns.js";
export { Index } from "./open-index.js";
export { unionOf } from "./search/count-parts.js";
export type { Matches, RankOptions } from "./search/matches.js";
export type { PartFilter } from "./search/scope.js";
export type { PartTraits, ScoredPart, ScoreParts } from "./search/scored-part.js";
export type { Tally } from "./search/tally.js";
export type { IndexCounts, Selection, Snapshot } from "./snapshot.js";
export { failureOf } from "./sqlite/database.js";
export { openForeignDatabase } from "./sqlite/foreign.js";
export { tryLock } from "./sqlite/lock.js";
export { removeIndex } from "./sqlite/remove.js";
export { rewriteDatabase } from "./sqlite/rewrite.js";
export { KINDS, type Kind } from "./tables/kinds.js";
export type { ModelCall } from "./tables/model-calls.js";
export { TermEncoder } from "./terms/encoder.js";
export {
  type Batch,
  BatchBuilder,
  type PartPlace,
  type StreamProgress,
  type TurnChange,
} from "./write/batch.js";
export { type TurnName, turnName } from "./write/turn-name.js";
export type { IndexWriter } from "./write/writer.js";
