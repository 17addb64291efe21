import { BacktrailError } from "@backtrail/schema";
import { formsOfCopies, Tombstones } from "@backtrail/schema/log";
import type { DataFolder, HeldSession } from "../folder/data-folder.js";
import { heldSessions, loggedSessions } from "../folder/sessions.js";
import type { Task } from "../task.js";
import { Cleaner } from "./cleaner.js";
import { ForgetFilter } from "./filter.js";
import { type Probe, textProbe } from "./find-in-files.js";
import type { GivenText } from "./given-text.js";
import { naming, reachOf, textReach } from "./reach.js";
import { type ForgetRequest, idStartOf, sessionsNamed } from "./request.js";
import { type Findings, survey } from "./rewrite.js";
import { guardShape } from "./shape.js";
import { prepareTombstone, type TombstoneRecords, withRecentEvents } from "./tombstone-records.js";

/** What became of a given text, or of one of its lines. */
export interface TextFinding {
  line: number | null;
  status: "found" | "not_found" | "already_forgotten" | "ordinary";
  /** How its copies were written, such as `in base64`. */
  forms: string[];
}

/** What a request would change. */
interface Plan {
  named: HeldSession[];
  /** The ids of sessions that it names and that are forgotten already. */
  gone: string[];
  texts: TextFinding[];
  records: TombstoneRecords;
  /** Finds the text, if one was given. */
  probe: Probe | null;
  /** `version` is that of the tombstones under which the survey was made. */
  found: Findings & { version: string };
  /** False when the request repeats an earlier one, and needs no tombstone. */
  isNew: boolean;
}

/** Works out what a request would change, and changes nothing. The caller holds the writer's lock. */
export function plan(folder: DataFolder, request: ForgetRequest, task: Task): Promise<Plan> {
  const known = ForgetFilter.read(folder);
  return request.texts
    ? planTexts(folder, request.texts, known, task)
    : planSessions(folder, request, known, task);
}

async function planSessions(
  folder: DataFolder,
  request: ForgetRequest,
  known: ForgetFilter,
  task: Task,
): Promise<Plan> {
  const { before, projects } = request;
  const held = heldSessions(folder);
  const logged = request.sessions
    ? loggedSessions(folder, held, naming(request.sessions.map(idStartOf)))
    : [];
  const { named, gone } = sessionsNamed(request, [...held, ...logged], known.tombstones);
  // On another machine the same repository may have another name.
  const names = projects && [
    ...new Set([...projects, ...named.map(({ projectId }) => projectId).filter(Boolean)]),
  ];
  const { traces, ...prepared } = prepareTombstone(folder, held, named, { before, projects: names });
  const tombstone = withRecentEvents(folder, prepared.tombstone);
  const filter = new ForgetFilter(
    folder.formats,
    [...known.tombstones.list, tombstone],
    [...known.traces, ...traces],
  );
  // A `forget` that is repeated looks everywhere.
  const reach = gone.length > 0 ? {} : reachOf(folder, [tombstone], traces);
  const found = await survey(folder, new Cleaner(filter), { ...task, reach });
  const isEmpty = named.length + found.removedEvents.size === 0;
  const isKnownProject = projects?.some((project) => known.tombstones.covers({ project }));
  if (projects && isEmpty && !isKnownProject) {
    throw new BacktrailError(
      "project_not_found",
      `No session or event belongs to the project ${JSON.stringify(projects[0])}. \`backtrail sessions\` shows their names.`,
    );
  }
  const isNew = !isEmpty || before !== undefined;
  return {
    named,
    gone,
    texts: [],
    records: { tombstone, traces },
    probe: null,
    found: { ...found, version: known.version },
    isNew,
  };
}

async function planTexts(
  folder: DataFolder,
  given: readonly GivenText[],
  known: ForgetFilter,
  task: Task,
): Promise<Plan> {
  const wanted = [...new Set(given.flatMap(({ text, isOrdinary }) => (isOrdinary ? [] : text)))];
  const tombstone = Tombstones.create({ texts: wanted });
  const copies = new Set<string>();
  const filter = ForgetFilter.unguarded(folder.formats, tombstone, (copy) => copies.add(copy));
  const guard = guardShape(folder.formats, "The text", "Give a longer text, or forget the session.");
  const probe = textProbe(new Tombstones([tombstone]), wanted);
  const found = await survey(folder, new Cleaner(filter), {
    ...task,
    ...guard,
    reach: textReach(probe.isIn),
  });

  const formsOfWanted = formsOfCopies(wanted, copies);
  const texts = given.map(({ text, line, isOrdinary }): TextFinding => {
    const forms = formsOfWanted[wanted.indexOf(text)] ?? [];
    if (isOrdinary || forms.length > 0) return { line, status: isOrdinary ? "ordinary" : "found", forms };
    return { line, status: isMasked(known.tombstones, text) ? "already_forgotten" : "not_found", forms };
  });
  // A tombstone of version 1 knows only the exact text.
  const inEveryForm = new Tombstones(known.tombstones.list.filter((each) => each.texts));
  const isNew = copies.size > 0 || !wanted.every((text) => isMasked(inEveryForm, text));
  return {
    named: [],
    gone: [],
    texts,
    records: { tombstone, traces: [] },
    probe,
    found: { ...found, version: known.version },
    isNew,
  };
}

function isMasked(tombstones: Tombstones, text: string): boolean {
  return tombstones.mask(text) === Tombstones.MASK;
}
