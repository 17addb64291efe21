import { connect } from "./agents.js";
import { explain } from "./explain.js";
import { find } from "./find.js";
import { hints } from "./hints.js";
import { record } from "./record.js";
import { browse, trace } from "./trace.js";
import { track } from "./track.js";
import { upkeep } from "./upkeep.js";
import { wiki } from "./wiki.js";

/** The families of operations, under the headings of the help. */
export const FAMILIES: Readonly<Record<string, object>> = {
  Find: find,
  "Keep track": track,
  Explain: explain,
  "Trace and take along": trace,
  Wiki: wiki,
  "Connect agents": connect,
  "Add to history": record,
  "Look after it": upkeep,
};

/** The types of all operations, by name. */
export type Operations = typeof find &
  typeof track &
  typeof explain &
  typeof trace &
  typeof browse &
  typeof hints &
  typeof wiki &
  typeof connect &
  typeof record &
  typeof upkeep;

/** Every operation, by the name of its method. */
export const OPERATIONS: Operations = Object.assign({}, browse, hints, ...Object.values(FAMILIES));

/** The name of an operation, and of its method. */
export type OperationName = keyof Operations;
