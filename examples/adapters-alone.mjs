// Lists sessions with their prompts and commits, straight from the transcripts: no index, nothing written.
//
//   node examples/adapters-alone.mjs [client folder, such as ~/.codex]
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { actionsOf, builtInAdapters, discover, readSession, rootsOf } from "@backtrail/adapters";

const folder = process.argv[2];
if (folder && !existsSync(folder)) {
  console.error(`${folder} does not exist. Name a client's folder, such as ~/.claude.`);
  process.exit(1);
}

// Transcripts can hold terminal escapes.
const print = (line) =>
  console.log(
    line
      .replace(/\p{Cc}+/gu, " ")
      .slice(0, 160)
      .toWellFormed(),
  );
const warn = (path, error) => console.error(`Skipped ${path}: ${error.message}`);

let count = 0;
for (const adapter of builtInAdapters) {
  const roots = folder ? [folder] : rootsOf(adapter, process.env, homedir());
  const filesBySession = new Map();
  for (const source of roots.flatMap((root) => [...discover(adapter, root, { onError: warn })])) {
    const { sessionId } = source.stream;
    filesBySession.set(sessionId, [...(filesBySession.get(sessionId) ?? []), source]);
  }
  for (const sources of filesBySession.values()) {
    try {
      show(readSession(adapter, sources));
      count++;
    } catch (error) {
      warn(sources[0].path, error);
    }
  }
}
console.log(`${count} sessions`);

function show({ provider, sessionId, facts, turns }) {
  print(`${provider} ${sessionId} ${facts.cwd ?? ""}`);
  for (const { parts, abandoned } of turns) {
    const results = new Map(
      parts.filter(({ type }) => type === "toolResult").map((part) => [part.callId, part]),
    );
    for (const part of parts) {
      if (part.type === "prompt") print(`  > ${abandoned ? "(rewound) " : ""}${part.text}`);
      for (const action of actionsOf(part, results.get(part.callId))) {
        if (action.type === "commit") print(`    commit ${action.sha} ${action.subject}`);
      }
    }
  }
}
