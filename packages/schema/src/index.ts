export { configSchema } from "./config/schema.js";
export { BacktrailError } from "./error.js";
export { eventSchemaFor, eventSchemas } from "./events/catalogue.js";
export { type CommitSummary, formatCommitSummary, parseCommitSummary } from "./events/commit-summary.js";
export { type CreatedEvent, createEvent, type EventInput } from "./events/create.js";
export { defineEventType, type EventOf, type EventType } from "./events/define.js";
export { type BacktrailEvent, eventSchema } from "./events/envelope.js";
export type { LoggedEvent } from "./events/logged.js";
export { normalizeEvent } from "./events/normalize.js";
export { eventText } from "./events/text.js";
export { hash } from "./hash.js";
export { type JsonSchemaName, jsonSchemas } from "./json-schemas.js";
export { type ThreadFacts, threadFactsSchema } from "./model/facts.js";
export {
  type HistoryPlace,
  type KnownCause,
  type ListKey,
  type Observation,
  type ObservationFilter,
  placeKey,
  type StoredObservation,
} from "./model/observation.js";
export {
  type Action,
  actionSchema,
  type Part,
  partSchema,
  type Question,
  questionSchema,
  type ToolMeaning,
  toolMeaningSchema,
} from "./model/part.js";
export { type Session, sessionSchema, type Turn, turnSchema } from "./model/session.js";
export { type CachedTokens, sumCachedTokens, sumTokens, type Tokens, type Usage } from "./model/tokens.js";
export { opensTurn } from "./model/turn-start.js";
export { withoutRecall } from "./own-output/without-recall.js";
export { defuseMarkers, RECALL_END, RECALL_START } from "./recall.js";
export { parseLine, parseRecords } from "./record.js";
export { formatLocation, type Location, parseLocation } from "./refs/location.js";
export { formatRef, parseRef, type Ref } from "./refs/ref.js";
export { refSchema } from "./refs/schema.js";
export { formatWikiRef, parseWikiRef, type WikiRef } from "./refs/wiki-ref.js";
export { NO_PROVIDER, type SessionKey, type SourceCursor, type StreamDescriptor } from "./stream.js";
