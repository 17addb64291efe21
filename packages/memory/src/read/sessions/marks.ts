import { invalidValue } from "@backtrail/schema/options";
import { tagName } from "@backtrail/store";
import type { Core } from "../../core/core.js";
import { inSession, record } from "../events/record.js";
import type { SessionMarks } from "../events/schemas.js";
import type { ArchiveOptions, TagOptions } from "./options.js";
import { resolveTarget } from "./resolve.js";

const TAG = /^[^\s,\p{Cc}]{1,64}$/u;

export async function tag(
  core: Core,
  name: string,
  given: string | readonly string[],
  { remove = false }: TagOptions,
): Promise<SessionMarks> {
  const named = [given]
    .flat()
    .flatMap((each) => each.split(","))
    .map(tagName);
  const wrong = named.length === 0 ? "" : named.find((each) => !TAG.test(each));
  if (wrong !== undefined) throw invalidValue("A tag", wrong, "one word of at most 64 characters");
  const { session, tags, state } = await marksOf(core, name);
  const changed = [...new Set(named)].filter((each) => tags.includes(each) === remove);
  if (changed.length > 0) {
    const summary = `${remove ? "Untagged" : "Tagged"}: ${changed.join(", ")}`;
    await record(core, {
      type: "session_tag",
      summary,
      salience: 0.1,
      ...inSession(session),
      [remove ? "removed" : "added"]: changed,
    });
  }
  const now = remove ? tags.filter((each) => !changed.includes(each)) : [...tags, ...changed];
  return { sessionId: session.sessionId, tags: now.sort(), state };
}

export async function archive(
  core: Core,
  name: string,
  { undo = false }: ArchiveOptions,
): Promise<SessionMarks> {
  const { session, tags, state, unarchived } = await marksOf(core, name);
  if ((state === "archived") === undo) {
    const summary = undo ? "No longer archived" : "Archived";
    await record(core, {
      type: "session_archive",
      summary,
      salience: 0.1,
      ...inSession(session),
      archived: !undo,
    });
  }
  return { sessionId: session.sessionId, tags, state: undo ? unarchived : "archived" };
}

async function marksOf(core: Core, name: string) {
  return (await core.readable()).read((view) => {
    const { session } = resolveTarget(view, name);
    const { lifecycles } = view.snapshot;
    return { session, ...lifecycles.of(session), unarchived: lifecycles.unarchivedStateOf(session) };
  });
}
