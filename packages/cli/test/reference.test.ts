import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { signature } from "../src/args/command.js";
import { flagRows } from "../src/args/help.js";
import { GROUPS } from "../src/commands/table.js";

const PAGE = fileURLToPath(new URL("../../../docs/cli.md", import.meta.url));
const HEADING = "\n## Reference\n";
const COMMON = ["--json", "--help", "--no-refresh", "--demo"];

function sectionOf(command) {
  const flags = flagRows(command);
  const rows = flags.flatMap(([flag, help]) => (COMMON.includes(flag) ? [] : `| \`${flag}\` | ${help} |`));
  const reading = COMMON.slice(2).filter((common) => flags.some(([flag]) => flag === common));
  const takes = reading.length > 0 ? ` Takes ${reading.map((flag) => `\`${flag}\``).join(" and ")}.` : "";
  return [
    `#### \`${signature(command)}\``,
    `${command.summary.replaceAll("*", "\\*")}.${takes}`,
    ...(rows.length > 0 ? [["| Flag | Effect |", "|---|---|", ...rows].join("\n")] : []),
  ];
}

test("the manual's reference is that of the table of operations (vitest's --update rewrites it)", async () => {
  const [guide] = readFileSync(PAGE, "utf8").replaceAll("\r\n", "\n").split(HEADING);
  const blocks = [
    "<!-- Generated: npx vitest run packages/cli/test/reference.test.ts --update -->",
    ...Object.entries(GROUPS).flatMap(([title, commands]) => [
      `### ${title}`,
      ...commands.flatMap(sectionOf),
    ]),
  ];
  await expect(`${guide}${HEADING}\n${blocks.join("\n\n")}\n`).toMatchFileSnapshot(PAGE);
});
