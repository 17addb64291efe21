import { completeWord } from "@backtrail/ranking";
import { RECALL_START } from "@backtrail/schema";
import type { View } from "../../core/workspace.js";
import { lexiconOf } from "../../search/missing-words.js";
import type { Suggestions } from "./schemas.js";

export function completionsOf(view: View, start: string): Suggestions {
  return { marker: RECALL_START, words: completeWord(start, lexiconOf(view)) };
}
