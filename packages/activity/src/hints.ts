export { admit, afterCompaction, type Listener, NOTHING_TOLD, type Told } from "./hints/admit.js";
export { COLLISION_MS, collisionHints, type LiveEdit } from "./hints/collisions.js";
export { type EndedCommand, mayHaveFailed } from "./hints/ended.js";
export { type Guard, guardsFile, readGuards, ruleHints, type Trigger } from "./hints/guards.js";
export { estimatedTokens, HINT_KINDS, type Hint, type HintKind } from "./hints/hint.js";
export { type Intent, intentOf } from "./hints/intent.js";
export { taskAfter } from "./hints/task.js";
export { absolutePath } from "./turn/paths.js";
