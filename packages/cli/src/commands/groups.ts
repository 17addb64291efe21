import type { Command } from "../args/command.js";
import { activityCommands } from "./activity.js";
import { agentCommands } from "./agents.js";
import { completionOf } from "./completion.js";
import { context } from "./context.js";
import { custodyCommands } from "./custody.js";
import { embed } from "./embed.js";
import { evaluate } from "./eval.js";
import { exploreCommands } from "./explore.js";
import { graphCommands, importClaudeMem } from "./graph.js";
import { index, indexRebuild, indexStats } from "./indexing.js";
import { lineageCommands } from "./lineage.js";
import { recordingCommands } from "./recording.js";
import { search } from "./search.js";
import { sessionStart, upkeep } from "./session-start.js";
import { sessions } from "./sessions.js";
import { timelineCommands } from "./timeline.js";
import { wikiCommands } from "./wiki.js";

/** Every command, under the headings of the help. */
export const GROUPS: Readonly<Record<string, readonly Command[]>> = {
  Find: [search, context, sessions, ...exploreCommands],
  "Keep track": timelineCommands,
  Explain: [...activityCommands, ...graphCommands],
  "Trace and take along": lineageCommands,
  Wiki: wikiCommands,
  "Connect agents": [...agentCommands, sessionStart],
  "Add to history": [...recordingCommands, importClaudeMem],
  "Look after it": [
    ...custodyCommands,
    index,
    indexStats,
    indexRebuild,
    upkeep,
    embed,
    evaluate,
    completionOf(() => COMMANDS),
  ],
};

export const COMMANDS: readonly Command[] = Object.values(GROUPS).flat();
