import { cut, printable } from "@backtrail/ranking";

export const LINE_LENGTH = 300;
/** Of a longer output, this much of the start and of the end is read. */
const EDGE = 24_000;

/** A colour whose escape character was lost or spelled out, as in a paste or a saved log. `[3ms]` is a duration. */
const SPELLED_COLOUR = /(?:\^\[|\\(?:u001b|x1b|033|e)|␛|\uFFFD)?\[\d{1,2}(?:;\d{1,3}){0,5}m(?!s\])/g;
/** pnpm puts one on each side of an error's code. */
const THIN_SPACE = "\u2009";
const TASK = String.raw`(?:build|test|lint|type-?check|check|compile|dev|start|e2e|format|tsc)(?:[:-][\w-]+)*`;
/** What is put before each line of another program. */
const PREFIX = new RegExp(
  `^(?:(?:${[
    // GitHub Actions, and other logs with a time stamp.
    String.raw`(?:\d+[:-])?(?:[^\t]+\t[^\t]+\t)?\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z`,
    String.raw`##\[error\]`,
    // Turborepo, Lerna, pnpm and Bun.
    String.raw`[@\w./-]+[ :]${TASK}:(?= |$)`,
    // Docker Compose and BuildKit.
    String.raw`[a-z][\w.-]* +\|(?= )|#\d+ \d+\.\d+(?= )`,
    // concurrently, mise, loggers, and hook runners.
    String.raw`\[(?!(?:warn|error|fatal|\S+ (?:\S+ )?[\da-f]{7,})\])[\w:@/. -]{1,40}\](?= )(?! ›)|[a-z][\w-]* –(?= )`,
  ].join("|")})\\s*){1,4}`,
  "i",
);

/** A line as its program wrote it: without colours, indentation and the prefixes of what ran the program. */
export function bareLine(line: string): string {
  return cut(
    line
      .slice(0, LINE_LENGTH * 3)
      .replace(SPELLED_COLOUR, "")
      .replaceAll(THIN_SPACE, " ")
      .trim()
      .replace(PREFIX, ""),
    LINE_LENGTH,
  );
}

/** The lines of an output that hold anything, each a {@link bareLine}. */
export function linesOf(output: string): string[] {
  const read = output.length > EDGE * 2 ? `${output.slice(0, EDGE)}\n${output.slice(-EDGE)}` : output;
  return printable(read).split("\n").map(bareLine).filter(Boolean);
}
