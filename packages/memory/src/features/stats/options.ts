import { count, type OptionsOf, other, text } from "@backtrail/schema/options";
import type { FilterOptions } from "../../core/options/filters.js";
import type { TaskOptions } from "../../core/options/task.js";

/** Options of `Memory.stats`. Times select turns by their start. */
export interface StatsOptions extends TaskOptions, FilterOptions {}

const anything = (help: string) => other<unknown>(help, "anything", () => true);

export const recallFields = {
  via: text("name", "cli, mcp, or the name of your own front end"),
  tool: text("name", "The command or tool, such as search"),
  asked: anything("The query, or what was opened. Of its start, only the words that history holds are kept"),
  project: anything("The project or projects that it was limited to"),
  found: { ...count("How many things it found"), least: 0 },
};
/** One call that read history on behalf of a person or an agent. */
export interface Recall extends OptionsOf<typeof recallFields> {
  via: string;
  tool: string;
  found: number;
}
