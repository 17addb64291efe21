import { type Command, flagsOf, signature } from "./command.js";

function table(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, help]) => `  ${name.padEnd(width)}  ${help}`).join("\n");
}

export function generalHelp(groups: Readonly<Record<string, readonly Command[]>>): string {
  const lists = Object.entries(groups).map(
    ([title, commands]) =>
      `${title}\n${table(commands.map((command) => [signature(command), command.summary]))}`,
  );
  return `Backtrail: search everything that your coding agents said or did.

Usage: backtrail <command> [flags]

${lists.join("\n\n")}

Every command takes --json and --help. With no history of your own, try:
  backtrail search "retry limit" --demo`;
}

export function commandHelp(command: Command): string {
  const flags = Object.entries(flagsOf(command)).map(
    ([name, { value, isValueOptional, help }]): [string, string] => [
      value ? `--${name} ${isValueOptional ? `[${value}]` : `<${value}>`}` : `--${name}`,
      help,
    ],
  );
  return `Usage: backtrail ${signature(command)} [flags]

${command.summary}.

${table(flags)}

Examples:
${command.examples.map((example) => `  backtrail ${example}`).join("\n")}`;
}
