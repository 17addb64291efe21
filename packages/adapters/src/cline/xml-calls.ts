// A model without native tool calls writes them into its reply, as `<tool><parameter>value</parameter></tool>`.

/** A stretch of a reply: words, a thought or a call. */
export type Piece =
  | { type: "reply" | "thinking"; text: string }
  | { type: "call"; name: string; input: Record<string, string> };

const NAMES = [
  "thinking",
  "execute_command|read_file|write_to_file|replace_in_file|apply_diff|apply_patch|insert_content",
  "search_and_replace|edit_file|new_rule|search_files|list_files|list_code_definition_names|codebase_search",
  "browser_action|web_fetch|web_search|use_mcp_tool|access_mcp_resource|load_mcp_documentation",
  "ask_followup_question|attempt_completion|plan_mode_respond|plan_mode_response|act_mode_respond",
  "new_task|switch_mode|condense|summarize_task|update_todo_list|focus_chain|use_skill|use_subagents",
  "fetch_instructions|run_slash_command|generate_image|generate_explanation|report_bug",
];

/** Cuts a reply at its calls and thoughts. A tool's tag without a parameter is only a mention. */
export function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  const opening = new RegExp(`<(${NAMES.join("|")})>`, "g");
  let from = 0;
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    const [, name = ""] = found;
    const [piece, end] = (name === "thinking" ? thoughtAt : callAt)(text, opening.lastIndex, name);
    opening.lastIndex = end;
    if (!piece) continue;
    pieces.push({ type: "reply", text: text.slice(from, found.index) }, piece);
    from = end;
  }
  return [...pieces, { type: "reply", text: text.slice(from) }];
}

function thoughtAt(text: string, start: number): [Piece | undefined, end: number] {
  // Prose may mention the tag, and a model may leave it open before its call.
  const next = /<\/?thinking>/g;
  next.lastIndex = start;
  const found = next.exec(text);
  if (found?.[0] !== "</thinking>") return [undefined, start];
  return [{ type: "thinking", text: text.slice(start, found.index) }, next.lastIndex];
}

function callAt(text: string, start: number, name: string): [Piece | undefined, end: number] {
  const input: Record<string, string> = {};
  const tag = /\s*<(\/?)([a-z][a-z_\d]*)>/y;
  let end = start;
  for (;;) {
    tag.lastIndex = end;
    const [, slash, parameter] = tag.exec(text) ?? [];
    if (parameter === undefined || parameter === name) {
      if (slash) end = tag.lastIndex;
      break;
    }
    end = tag.lastIndex;
    if (slash) continue;
    // A file's text may hold the closing tag too, so only one that another tag follows counts.
    const closing = new RegExp(`</${parameter}>(?=\\s*(?:</${name}>|<[a-z][a-z_\\d]*>|$))`, "g");
    closing.lastIndex = end;
    const close = closing.exec(text);
    input[parameter] = text.slice(end, close?.index).trim();
    end = close ? closing.lastIndex : text.length;
  }
  return end === start ? [undefined, start] : [{ type: "call", name, input }, end];
}
