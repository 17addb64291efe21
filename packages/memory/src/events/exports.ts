export type { EventsOptions } from "./list.js";
export type { EventsMethods } from "./methods.js";
export type { SessionMarks, TimelineEvent } from "./schemas.js";
