import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { jsonl } from "./jsonl.mjs";

/** Both halves of the query set, with each label turned into a ref. A label that names no turn throws. */
export function queryFiles(folder, sessions) {
  const byName = new Map(sessions.map((session) => [session.name, session]));
  return ["tuning", "heldout"].map((half) => {
    const queries = parse(readFileSync(new URL(`${half}.yaml`, folder), "utf8"));
    const lines = queries.map(({ id, text, category, time, relevant }) => ({
      id,
      text,
      category,
      time,
      relevant: Object.entries(relevant).map(([label, grade]) => {
        const ref = refOf(label, byName);
        const place = `queries/${half}.yaml: ${id}`;
        if (!ref) throw new Error(`${place}: "${label}" names no sub-agent and no turn of a session's own`);
        if (![1, 2, 3].includes(grade)) throw new Error(`${place}: the grade of "${label}" is not 1, 2 or 3`);
        return { ref, grade };
      }),
    }));
    return { path: `queries-${half}.jsonl`, text: jsonl(lines) };
  });
}

function refOf(label, sessions) {
  const [name, place] = label.split("/");
  const session = sessions.get(name);
  if (!session) return undefined;
  if (session.agents.has(place)) return `backtrail://${session.id}/agent/${session.agents.get(place)}/turn/0`;
  const isOwnTurn = /^\d+$/.test(place) && session.turns[Number(place) - session.firstTurn];
  return isOwnTurn ? `backtrail://${session.id}/turn/${place}` : undefined;
}
