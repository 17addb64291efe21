import { opensTurn, type Part } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";
import type { RecordFields } from "../contract.js";
import type { TranscriptRecord } from "../stream.js";

type OwnFields = Required<Pick<RecordFields, "links" | "freeForm">>;

const { MASK } = Tombstones;
const MAX_DEPTH = 32;
/** Fields that link records and hold no content, such as ids and types. They are kept. */
const STRUCTURE =
  /^(?:type|subtype|role|kind|operation|status|source|phase|model|name|toolName|namespace|stop_reason|timestamp|created|version|gitBranch|num_turns|trigger|content_item_kinds|(?:\w+_)?(?:id|uuid)s?|\w+(?:Id|ID|Uuid)s?)$/;
/** Fields whose keys can be content too, such as file names. They are emptied. */
const FREE_FORM = /^(?:input|arguments|structuredContent|changes)$/;
const MEDIA = /^(?:input_)?(?:image|document|audio)$/;
/** Clients wrap commands and their output in such tags. */
const TAG = /<\/?(?:command|result|[a-z]+(?:[-_][a-z]+)+)(?=[ >])/g;

/**
 * A record with all that was said and done replaced by a placeholder. It keeps its ids, and opens a turn if and
 * only if the original did, so the turns after it keep their numbers.
 */
export function placeholderFor(
  record: TranscriptRecord,
  decode: (record: TranscriptRecord) => Part[],
  fields: OwnFields,
): TranscriptRecord {
  const parts = decode(record);
  const filled = (fill: (text: string) => string) => emptied(record, "", fill, fields, 0) as TranscriptRecord;
  const blank = filled((text) => (text === MASK ? text : ""));
  if (parts.length === 0) return blank;
  const plain = filled(() => MASK);
  const wanted = openersOf(parts);
  const fitting = [plain, filled(tagsOf)].find((candidate) => openersOf(decode(candidate)) === wanted);
  return fitting ?? (wanted ? plain : blank);
}

function openersOf(parts: readonly Part[]): string {
  return parts
    .flatMap((part) => {
      // A plan to carry out opens its turn as a plain prompt does, and responses within a turn open none.
      if (part.type === "plan") return opensTurn(part) ? "prompt undefined" : [];
      if (part.type === "prompt" && !opensTurn(part) && part.form !== "queued") return [];
      // A goal is restated at every turn, and opens only the first.
      if (part.type === "prompt" && part.form === "goal") return [];
      if (part.type === "prompt" || part.type === "summary") return `${part.type} ${part.form}`;
      return part.type === "agentMessage" ? part.type : [];
    })
    .join();
}

function tagsOf(text: string): string {
  const tags = text.trimStart().startsWith("<") ? text.match(TAG) : null;
  return tags?.map((tag) => (tag.startsWith("</") ? `${tag}>` : `${tag}>${MASK}`)).join("") ?? MASK;
}

function emptied(
  value: unknown,
  key: string,
  fill: (text: string) => string,
  fields: OwnFields,
  depth: number,
): unknown {
  const isStructure = STRUCTURE.test(key) || fields.links.includes(key);
  if (typeof value === "number") return isStructure ? value : 0;
  if (typeof value === "string") {
    if (value === "" || key === "cwd" || (isStructure && /^\S{1,100}$/.test(value))) return value;
    return key === "arguments" ? "{}" : fill(value);
  }
  if (typeof value !== "object" || value === null) return value;
  // A command that the user ran is a turn's prompt, and must read alike in each record that tells of it.
  if (key === "command" && Array.isArray(value)) return ["sh", "-c", fill(MASK)];
  if (key === "arguments" && "command" in value) return { command: fill(MASK) };
  if (depth > MAX_DEPTH || FREE_FORM.test(key) || fields.freeForm.includes(key))
    return Array.isArray(value) ? [] : {};
  if (Array.isArray(value)) {
    const items = value.map((item) => emptied(item, key, fill, fields, depth + 1));
    // One placeholder stands for a message of several blocks.
    return items.filter((item, at) => at === 0 || JSON.stringify(item) !== JSON.stringify(items[at - 1]));
  }
  const { type } = value as TranscriptRecord;
  if (typeof type === "string" && MEDIA.test(type))
    return { type: type.replace(/[a-z]+$/, "text"), text: fill(MASK) };
  return Object.fromEntries(
    Object.entries(value)
      .filter(([name]) => /^\$?\w+$/.test(name))
      .map(([name, field]) => [name, emptied(field, name, fill, fields, depth + 1)]),
  );
}
