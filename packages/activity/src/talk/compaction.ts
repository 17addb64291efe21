/** The model's notes to itself, which come before the summary and retell the talk from its start. */
const NOTES =
  /^[\s\S]{0,400}?(?:<(analysis|scratchpad)>[\s\S]*?<\/\1>|^[#* ]*Analysis\b[:* ]*$[\s\S]*?^[#* ]*Summary[:* ]*$)/m;
const WRAPPER = /^\s*(?:<summary>|Summary:)|<\/summary>\s*$/g;
/** Claude Code numbers its sections, Gemini CLI and Copilot tag them, and the others write Markdown. */
const HEADING = /^(?=\d+\. \**[A-Z][^\n:`]{2,40}:\**(?: |$)|#{1,3} \S|[ \t]*<[a-z_]+>\s*$)/m;

/** The sections of a compaction's summary, without the notes that come before it. Joined, they are its text. */
export function summarySections(summary: string): string[] {
  const notes = NOTES.exec(summary);
  const rest = notes?.index === 0 ? summary.slice(notes[0].length) : summary;
  return (rest.trim() || summary).replace(WRAPPER, "").trim().split(HEADING);
}
