import { count, type OptionsOf, text, toggle } from "@backtrail/schema/options";
import { filterOptions, typeFilter } from "../../core/options/filters.js";
import type { TaskOptions } from "../../core/options/task.js";

export const eventFilters = { type: typeFilter, ...filterOptions, session: text("id", "Only this session") };

export const eventsOptions = {
  ...eventFilters,
  thread: text("id", "Only this event, with all that led to it and all that followed"),
  limit: count("The most events", 50),
  follow: toggle("Go on with each new event, oldest first"),
};
/** Options of `Memory.events`. `follow` changes what it returns, so its signatures name that one. */
export interface EventsOptions extends TaskOptions, OptionsOf<Omit<typeof eventsOptions, "follow">> {}
