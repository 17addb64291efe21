import { INSTRUCTIONS } from "../pages/names.js";
import type { Wiki } from "../storage/wiki.js";

const DEFAULT_INSTRUCTIONS = `Record what somebody would want to know in half a year: decisions and their reasons, root causes,
constraints, and how parts of the system relate. Leave out progress reports, and what the code itself shows.

- A topic is a concept that will come up again. An entity is a project, service, module or tool.
- Add to a page that exists before you make a new one. Read it first, and repeat nothing that it says.
- An overview is one to three sentences on how things stand now. A claim is one fact that is clear without its context.
- State only what the digest says, and cite the entry that says it. Keep names and numbers exact.
- When the source disagrees with a page, use "contradicts". When it replaces a decision, use "supersedes".
- Many sources hold nothing that lasts. Apply an empty list of operations for those.`;

/** The JSON that {@link applyOperations} takes, explained for the model that writes it. */
export const OPERATIONS_FORMAT = `Pages change only through operations, never by editing their files. Apply one JSON object:

{"unit": "<from the digest>", "cursor": "<from the digest>", "operations": [...]}

A CLAIM is {"text": "plain text; \`code\` is allowed", "refs": ["<a ref from the digest>"]}. The operations are:

{"type": "topic" or "entity", "name": "Title", "overview": CLAIM, "claims": [CLAIM], "links": [CLAIM]}
  A new page needs an overview; a later one replaces it. A link also has "page": a path or a title, and its text is the relation.
  A claim may have "contradicts": words of the claim on that page that it disagrees with. Both are then kept.
{"type": "decision", "title": "Title", "decision": CLAIM, "rationale": CLAIM, "supersedes": "an earlier decision's title"}
  The last two fields are optional.
{"type": "settle", "page": "a path or a title", "conflict": "words of an open conflict", "claim": CLAIM}

Without "unit" and "cursor", pages are written and the unit stays pending.`;

/** What a model should record: the text of `SCHEMA.md` in the wiki's folder, or else the built-in advice. */
export function writingInstructions(wiki: Wiki): { text: string; isCustom: boolean } {
  const custom = wiki.files.read("pages", INSTRUCTIONS)?.trim();
  return { text: custom || DEFAULT_INSTRUCTIONS, isCustom: Boolean(custom) };
}
