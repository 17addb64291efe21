export { digestEvent } from "./digests/event.js";
export type {
  Digest,
  DigestedSession,
  DigestedTurn,
  EventDigest,
  TurnDigest,
  WorkPlace,
} from "./digests/model.js";
export {
  type FailureHistory,
  findEpisodes,
  type RecurringFailure,
  recurringFailures,
  type Sought,
  soughtIn,
} from "./failures/search.js";
export { faultsPastedIn, faultsShownBy, type ShownFaults } from "./hints/ended.js";
export { fixesOf, fixesToOffer, fixHint } from "./hints/fixes.js";
export { type Moment, momentsOf } from "./hints/moments.js";
export { type HeldRuling, rulingHint } from "./hints/rulings.js";
export { settledFor } from "./hints/settled.js";
export { triggersOf } from "./hints/triggers.js";
export { failuresUntil } from "./hints/until.js";
export { observeDecisions, type PlacedDecision } from "./observe/decisions.js";
export { IMPORTED_OBSERVATION, observeEvent } from "./observe/events.js";
export { stableId } from "./observe/ids.js";
export { asTitle } from "./observe/title.js";
export { ABSOLUTE, observeSession, observeTurn } from "./observe/turns.js";
