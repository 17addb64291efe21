// Sums up what each of your sessions changed, failed at and committed, with @backtrail/activity and no index.
//
//   node examples/activity-alone.mjs
import { homedir } from "node:os";
import { summarizeTurn } from "@backtrail/activity";
import { builtInAdapters, discover, readSession, rootsOf } from "@backtrail/adapters";

// Transcripts can hold terminal escapes.
const print = (line) =>
  console.log(
    line
      .replace(/\p{Cc}+/gu, " ")
      .slice(0, 160)
      .toWellFormed(),
  );

for (const adapter of builtInAdapters) {
  const roots = rootsOf(adapter, process.env, homedir());
  const filesBySession = new Map();
  for (const source of roots.flatMap((root) => [...discover(adapter, root)])) {
    const { sessionId } = source.stream;
    filesBySession.set(sessionId, [...(filesBySession.get(sessionId) ?? []), source]);
  }
  for (const sources of filesBySession.values()) {
    const { provider, sessionId, facts, turns } = readSession(adapter, sources);
    print(`${provider} ${sessionId}`);
    for (const { parts } of turns) {
      const { changes, commands, commits } = summarizeTurn(parts, { cwd: facts.cwd });
      for (const path of new Set(changes.map((change) => change.path))) print(`  changed ${path}`);
      for (const { ok, command, errors = [] } of commands) {
        if (ok === false) print(`  failed  ${command.slice(0, 60)}: ${errors[0] ?? "no error line"}`);
      }
      for (const { sha, subject } of commits) print(`  commit  ${sha} ${subject}`);
    }
  }
}
