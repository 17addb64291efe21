import type { ThreadFacts } from "@backtrail/schema";
import { hash } from "@backtrail/schema";
import type { ReadEvent } from "../contract.js";
import { jsonFacts } from "../parsing/documents.js";
import { arrayOf, jsonOf, numberOf, objectOf, stringOf } from "../parsing/fields.js";
import { partKey } from "../parsing/hash.js";
import { toolResult } from "../parsing/parts.js";
import { contentText } from "../parsing/text.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";

/** Reads the files beside a transcript. */
export function readDocument(stream: StreamIdentity, text: string): ReadEvent[] {
  const [, area, name = ""] = stream.role.split("/");
  if (area === "tool-results") return name.startsWith("hook-") ? [] : [spilledOutput(stream, name, text)];
  if (area === "teams") return jsonFacts(text, null, (team) => teamFacts(team, name));
  if (area === "tasks") return jsonFacts(text, null, taskFacts);
  if (area === "custom-title.json") {
    return jsonFacts(text, null, (title) => ({ customTitle: stringOf(title.customTitle) }));
  }
  const agentId = /^side\/agent-(.+)\.meta\.json$/.exec(stream.role)?.[1];
  return agentId ? jsonFacts(text, agentId, agentFacts) : [];
}

function spilledOutput({ sessionId, role }: StreamIdentity, name: string, raw: string): ReadEvent {
  const blocks = name.endsWith(".json") ? arrayOf(jsonOf(raw)) : [];
  const isContent =
    blocks.length > 0 && blocks.every((block) => /^(text|image)$/.test(stringOf(objectOf(block).type) ?? ""));
  const text = (isContent ? contentText(blocks) : raw).toWellFormed();
  const part = toolResult(name.replace(/\.[^.]*$/, ""), text, false);
  const key = partKey(hash(0, `${sessionId} ${role}`), 0, text);
  return { type: "part", part, slot: 0, agentId: null, turn: -1, recordId: null, key, timestamp: null };
}

function agentFacts(meta: TranscriptRecord): ThreadFacts {
  return {
    agentName: stringOf(meta.name),
    agentType: stringOf(meta.spawnedAgentType ?? meta.agentType),
    description: stringOf(meta.description),
    parentToolCallId: stringOf(meta.toolUseId),
    parentAgentId: stringOf(meta.parentAgentId),
    isBackground: meta.requestShape === undefined ? undefined : meta.requestShape === "background",
    teamName: stringOf(meta.teamName),
  };
}

function teamFacts(team: TranscriptRecord, teamName: string): ThreadFacts {
  const teamMembers = arrayOf(team.members).flatMap((item) => {
    const member = objectOf(item);
    const name = stringOf(member.name);
    const prompt = stringOf(member.prompt);
    return name ? [{ name, agentType: stringOf(member.agentType) ?? "", ...(prompt && { prompt }) }] : [];
  });
  return { teamName, teamMembers };
}

function taskFacts(task: TranscriptRecord): ThreadFacts {
  const field = (name: string) => stringOf(task[name]) ?? numberOf(task[name])?.toString() ?? "";
  return {
    teamTask: { id: field("id"), subject: field("subject"), status: field("status"), owner: field("owner") },
  };
}
