// Output that `head`, `tail` or `grep` has cut lacks a marker, so its lines are known by their shape.
// A line that could be another program's is not claimed: a second hit costs less than text that cannot be found.

const LISTING =
  /^ (?:No|(?:(?:[\d,]+ to |Nothing after )?[\d,]+ of )?(?:at most )?[\d,]+) (?:hits? for ".*" in [\d,]+ sessions?$|(?:sessions?|events?)(?:$|, the ))/;
const HEADING =
  /^ (?:Quoted history, |Following events|Wiki page |(?:No|[\d,]+) (?:\w+ )?(?:sessions?|events?)$|.* · )/;
const TURN_HEADING = /^ Turn \d+ of /;
/** It ends in the provider, which can be any adapter's id. */
const SESSION_HEADING = / · [a-z][a-z\d_-]{0,39}$/;

const HIT = /^ {2}\S.* {2}backtrail:\/\/\S+$|^backtrail:\/\/\S+ · /;
const TITLE =
  /^(?:Wiki: \S|Events$)| · (?:[a-z][a-z\d_-]{0,39}$|\d{4}-\d\d-\d\d|[\d,]+ tool calls?)\b|^[\w-]{32,} · /;
const EVENT =
  /^\d{4}-\d\d-\d\d \d\d:\d\d {2}\S|^ {18}(?:\w+ · |Why: |said \d|replaced by |kept |reverted |changed since)/;
const REMARK =
  /^(?:(?:Weak match|No good match|Found nowhere|Excluded|Left out|The index lacks some history): |Narrow with --|Next page: --offset |All of one session's hits: |Scan the archive for |The filters hide |No(?:ne| session) fits the filters|No history of any |--current wants |Long tool text is cut\.)/;
const HIT_NOTE = /^ {4}(?:Superseded on |score \d|\w+(?:,| by| \().*(?:\b[\da-f]{7}\b|\)$))/;
const TURN_SUMMARY = /^ {2}(?:user|assistant|tools|summary): /;
const SESSION_LINE =
  /^(?:Turn \d+(?:$| · )|Turns \d+ to \d+ are left out|Forked from \S|Team \S|Other sub-agents$)/;
const TURN_LABEL =
  /^(?:user(?:, on \S+)?|task|assistant|thinking|answer|asked|result|interrupted by the user|left out|summary of earlier turns|the record that matched|queued prompt|recap|task notification|local command|plan \(\w+\)|(?:tool|sub-agent|attached|message from) \S+(?: · .*)?|hooks: .*)$/;

/** Whether what follows a start marker on its line is a heading that Backtrail writes. */
export function isHeading(heading: string): boolean {
  return LISTING.test(heading) || HEADING.test(heading);
}

/** Whether the heading is of a list of hits, sessions or events, whose every line has a known shape. */
export function isListing(heading: string): boolean {
  return LISTING.test(heading);
}

/**
 * Whether the lines between a start and an end come from two runs that were cut, so that another program's output
 * may stand among them. It shows when they do not fit the heading, or the hint after the end does not.
 */
export function isSpliced(lines: readonly string[], heading: string, hint: string): boolean {
  const isTurn = TURN_HEADING.test(heading);
  if (!isTurn && !SESSION_HEADING.test(heading))
    return /^(?:Open (?:a hit|one|a turn)|The whole session)/.test(hint);
  // These indent all that they quote. A session starts with a line for its id and one for its size.
  const isShaped = (line: string, at: number) =>
    isTurn
      ? TURN_LABEL.test(line) || REMARK.test(line)
      : SESSION_LINE.test(line) || (at < 2 && line.includes(" · "));
  return !lines.every(
    (line, at) => /^(?: {2}|\s*$)/.test(line) || isShaped(line.slice(0, 4096).trimEnd(), at),
  );
}

/**
 * For each line, whether it is Backtrail's. Null for a blank one.
 *
 * @param heading - That of the output, as far as it is known.
 */
export function ownLines(lines: readonly string[], heading: string): (boolean | null)[] {
  const isTurn = TURN_HEADING.test(heading);
  const words =
    / for "(.*)" in /
      .exec(heading)?.[1]
      ?.toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  const own: (boolean | null)[] = [];
  let [previous, section] = ["", -1];
  for (const [at, line] of lines.map((each) => each.slice(0, 4096).trimEnd()).entries()) {
    const follows = at === 0 || own[at - 1] === true;
    const isSnippet =
      /^ {4}\S/.test(line) &&
      follows &&
      (HIT.test(previous) || HIT_NOTE.test(line) || words.some((word) => line.toLowerCase().includes(word)));
    const isLabel = isTurn && TURN_LABEL.test(line);
    // A blank line may end the output, so what follows it in a section is claimed only once the next one starts.
    if (isLabel && section >= 0) own.fill(true, section);
    if (isLabel) section = at;
    else if (!/^(?: {2}|$)/.test(line)) section = -1;
    const isShaped = [HIT, TITLE, EVENT, REMARK, TURN_SUMMARY].some((shape) => shape.test(line));
    own.push(line === "" ? null : isShaped || isSnippet || isLabel || (section >= 0 && follows));
    previous = line;
  }
  return own;
}
