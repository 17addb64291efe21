export { type Cluster, toDot } from "./dot.js";
export {
  type Cooccurrence,
  cooccurrence,
  type Edge,
  type EdgeOptions,
  isStable,
  neighborsOf,
} from "./edges.js";
export { coactivity, composition, type Maneuver, THRESHOLDS, transfer } from "./maneuvers.js";
export { activeCalls } from "./signals/calls.js";
export { SIGNALS, type Signal } from "./signals/catalogue.js";
export { createSignalDetector, type Firing, type SignalSource } from "./signals/detect.js";
export { formsOf } from "./signals/forms.js";
export { ROUTINE_KINDS, routineOf } from "./signals/routines.js";
export { type Counts, logLikelihoodRatio } from "./statistic.js";
