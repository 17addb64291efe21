export { type ManeuverMap, maneuverMap, type SignalUse, signalsOf } from "./history/maneuver-map.js";
export { type ProjectOptions, type ProjectPresence, Projects } from "./history/projects.js";
