import { classifyIntent } from "@backtrail/ranking";
import { formatLocation, formatRef, parseRef } from "@backtrail/schema";

const refTo = (sessionId, place) =>
  formatRef({
    type: "session",
    sessionId,
    location: { agentId: null, turn: null, field: null, callId: null, ...place },
    anchor: null,
  });

/** Asks the library all that the page can ask, and writes the `DemoHistory` of page/demo/history.ts. */
export async function recordHistory(memory, write) {
  const answers = {};
  let count = 0;
  function record(route, parameters, value) {
    const query = new URLSearchParams(parameters);
    query.sort();
    const file = `answers/${count++}.json`;
    answers[query.size > 0 ? `${route}?${query}` : route] = file;
    write(file, value);
    return value;
  }

  const sessions = await memory.sessions({ limit: Infinity });
  const events = await memory.events({ limit: Infinity });
  const passages = [];
  const centres = new Set();
  for (const { sessionId } of sessions) {
    const ref = sessionId;
    record("tree", { ref }, await memory.tree(ref));
    record("resume", { ref }, await memory.resume(ref));
    for (const format of ["md", "html", "json", "jsonl"])
      record("export", { ref, format }, await memory.export(ref, { format }));
    const { agents } = await memory.outline(ref);
    for (const { agentId, name } of [{ agentId: null }, ...agents]) {
      const thread = refTo(sessionId, { agentId });
      for (const { turnIndex } of record("outline", { ref: thread }, await memory.outline(thread)).turns) {
        const turnRef = refTo(sessionId, { agentId, turn: turnIndex });
        const turn = record("context", { ref: turnRef }, await memory.context(turnRef, { full: true }));
        if (!turn.inherited) passages.push(...passagesOf(turn, name));
        centres.add(turnRef);
        for (const { input } of turn.contentBlocks.flatMap((block) => block.toolCalls ?? []))
          centres.add(input.file_path ?? input.path);
      }
    }
  }
  for (const { ref, type, diff_shape } of events) {
    const { sessionId, location } = parseRef(ref);
    const callId = location?.callId;
    for (const passage of callId ? passages : []) {
      if (passage.sessionId === sessionId && passage.callId === callId)
        Object.assign(passage, { eventType: type, shape: diff_shape?.quadrant });
    }
  }

  const { projects, marker } = record("stats", {}, await memory.stats());
  record("cooccurrence", {}, await memory.cooccurrence());
  const observed = new Set();
  const asked = new Set();
  /** Follows the links of each answer, to its choices and its files. */
  async function recordWhy(of, project) {
    if (!of || asked.has(`${of} ${project}`)) return;
    asked.add(`${of} ${project}`);
    const options = { limit: 20, ...(project && { project }) };
    const { paths, entries } = record(
      "why",
      { of, ...options },
      await memory.why(of, { ...options, indexOnly: true }),
    );
    for (const { path, project } of paths) await recordWhy(path, project);
    for (const { observation } of entries) {
      observed.add(observation.id);
      for (const file of observation.filesModified) await recordWhy(file, observation.project);
    }
  }
  async function recordLatestWork(filter) {
    for (const { observations } of record("graph/search", filter, await memory.graphSearch("", filter))
      .projects)
      for (const { id } of observations) await recordWhy(id);
  }
  for (const project of new Set(projects.map((each) => each.project))) {
    record("stats", { project }, await memory.stats({ project }));
    record("focus", { project }, await memory.focus(project));
    record("fix", { project }, await memory.fix(undefined, { project }));
    record("maneuvers", { project }, await memory.maneuvers(project));
    // The page asks for its first decisions, and then for older ones.
    for (const limit of [7, 22])
      record("decisions", { project, limit }, await memory.events({ project, type: "decision", limit }));
    await recordLatestWork({ project });
  }
  await recordLatestWork({});
  for (const of of centres) await recordWhy(of);
  for (const { commit_hash: hash, pr_number: number, project } of events)
    await recordWhy(hash?.slice(0, 7) ?? (number && `#${number}`), project);
  for (const of of observed)
    record("graph/neighbors", { of }, await memory.graphNeighbors(of, { indexOnly: true }));
  for (const { page } of record("wiki/pages", {}, await memory.wikiPages()).pages)
    record("wiki/show", { page }, await memory.wikiShow(page));

  const { sourceBytes } = await memory.indexStats();
  write("history.json", {
    marker,
    bytes: sourceBytes,
    sessions,
    events,
    rules: await memory.events({ type: "rule", limit: Infinity }),
    passages: passages.map(({ callId, ...passage }, id) => ({ ...passage, id: `${id}` })),
    answers,
  });
}

function passagesOf(
  { sessionId, agentId, turnIndex, timestamp, abandoned, userMessage, compactionSummary, contentBlocks },
  agentName,
) {
  const texts = [
    { kind: "summary", field: "compactionSummary", text: compactionSummary },
    { kind: "prompt", field: "userMessage", text: userMessage },
    ...contentBlocks.flatMap(({ kind, text, toolCalls = [] }) => [
      kind === "thinking" ? { kind, field: kind, text } : { kind: "reply", field: "assistantMessage", text },
      ...toolCalls.flatMap(({ id: callId, name: toolName, input, result }) => [
        {
          kind: "toolInput",
          field: "toolInput",
          callId,
          toolName,
          text: Object.values(input).flat().join("\n"),
        },
        { kind: "toolResult", field: "toolResult", callId, toolName, text: result },
      ]),
    ]),
  ];
  const intent = classifyIntent(userMessage ?? "");
  return texts
    .filter(({ text }) => text)
    .map(({ field, ...passage }) => {
      const place = { agentId, turn: turnIndex, field, callId: passage.callId ?? null };
      return {
        ...passage,
        sessionId,
        ref: refTo(sessionId, place),
        location: formatLocation(place),
        timestamp,
        abandoned,
        agentName: agentName ?? undefined,
        intent,
      };
    });
}
