import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { signature } from "../src/args/command.js";
import { flagRows } from "../src/args/help.js";
import { COMMANDS, GROUPS } from "../src/commands/table.js";

const PAGE = fileURLToPath(new URL("../../../docs/cli.md", import.meta.url));
const HEADING = "\n## Reference\n";

/** The page that explains each command, by the command's name or its first word. */
const GUIDES = {
  "search.md": ["search", "context", "sessions"],
  "explorer.md": ["explore"],
  "timeline.md": ["focus", "events", "wrapup", "investigate", "tag", "archive", "session-start"],
  "fix.md": ["fix"],
  "cooccurrence.md": ["related", "maneuvers", "cooccurrence"],
  "causal-graph.md": ["why", "graph", "import claude-mem"],
  "lineage.md": ["tree", "diff", "handoff"],
  "export.md": ["export", "import session", "resume", "restore"],
  "wiki.md": ["wiki", "import ephemeris"],
  "mcp.md": ["mcp", "stats"],
  "recall.md": ["recall"],
  "plugin.md": ["install", "uninstall"],
  "hooks.md": ["hook", "log", "upkeep"],
  "import.md": ["import"],
  "machines.md": ["sync", "backup"],
  "privacy.md": ["forget", "redact"],
  "troubleshooting.md": ["doctor", "index stats"],
  "hybrid-search.md": ["embed"],
  "ranking.md": ["eval"],
};

const pageOf = (name) => Object.keys(GUIDES).find((page) => GUIDES[page].includes(name));
const escaped = (text) => text.replaceAll("*", "\\*");
const linesOf = (command) => flagRows(command).map(([flag, help]) => `- \`${flag}\`: ${escaped(help)}`);
const flagIn = (line) => /--[\w-]+/.exec(line)[0];

const allLines = COMMANDS.flatMap(linesOf);
const usesOf = (line) => allLines.filter((other) => other === line).length;
const distinct = [...new Set(allLines)];
const commonestOf = (flag) =>
  distinct.filter((line) => flagIn(line) === flag).sort((a, b) => usesOf(b) - usesOf(a))[0];

const UNIVERSAL = distinct.filter((line) => usesOf(line) === COMMANDS.length);
/** A flag can mean different things to different commands, so only its commonest meaning is shared. */
const SHARED = distinct.filter((line) => usesOf(line) >= 3 && line === commonestOf(flagIn(line)));
/** `stats` has no flags of its own: it takes the filters, and the flags of every command that reads. */
const FILTERS = linesOf(COMMANDS.find(({ name }) => name === "stats")).filter(
  (line) => !UNIVERSAL.includes(line) && !["--no-refresh", "--demo"].includes(flagIn(line)),
);

function sectionOf(command) {
  const all = linesOf(command).filter((line) => !UNIVERSAL.includes(line));
  const hasFilters = FILTERS.every((line) => all.includes(line));
  const lines = all.filter((line) => !(hasFilters && FILTERS.includes(line)));
  const shared = [
    ...(hasFilters ? ["the [filters](#filters)"] : []),
    ...lines.filter((line) => SHARED.includes(line)).map((line) => `\`${flagIn(line)}\``),
  ];
  const guide = pageOf(command.name) ?? pageOf(command.name.split(" ")[0]);
  return [
    `#### \`${signature(command)}\``,
    `${escaped(command.summary)}${guide ? ` ([guide](${guide}))` : ""}.${shared.length > 0 ? ` Takes ${shared.join(", ")}.` : ""}`,
    lines.filter((line) => !SHARED.includes(line)).join("\n"),
  ].filter(Boolean);
}

test("the manual's reference is that of the table of operations (vitest's --update rewrites it)", async () => {
  const [guide] = readFileSync(PAGE, "utf8").replaceAll("\r\n", "\n").split(HEADING);
  const blocks = [
    "<!-- Generated: npx vitest run packages/cli/test/reference.test.ts --update -->",
    "### Shared flags",
    "Every command takes these:",
    UNIVERSAL.join("\n"),
    "Commands take these, and the filters below, where their entries say so:",
    SHARED.filter((line) => !UNIVERSAL.includes(line) && !FILTERS.includes(line)).join("\n"),
    "### Filters",
    FILTERS.join("\n"),
    ...Object.entries(GROUPS).flatMap(([title, commands]) => [
      `### ${title}`,
      ...commands.flatMap(sectionOf),
    ]),
  ];
  await expect(`${guide}${HEADING}\n${blocks.join("\n\n")}\n`).toMatchFileSnapshot(PAGE);
});
