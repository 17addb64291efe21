export { applyTombstones, tryTombstones } from "./apply.js";
export { dataFilesHolding, filesHolding, type Probe, textProbe } from "./find-in-files.js";
export { type ForgetPlan, planForget } from "./forget.js";
export { type GivenText, givenTexts } from "./given-text.js";
export { applyNewRules, redact } from "./redact.js";
export type { ForgetRequest } from "./request.js";
