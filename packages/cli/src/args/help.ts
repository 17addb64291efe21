import { type Command, flagsOf } from "./command.js";

function table(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, help]) => `  ${name.padEnd(width)}  ${help}`).join("\n");
}

function signature({ name, operand }: Command): string {
  return operand ? `${name} <${operand}>` : name;
}

export function generalHelp(commands: readonly Command[]): string {
  return `Backtrail: search everything that your coding agents said or did.

Usage: backtrail <command> [flags]

${table(commands.map((command) => [signature(command), command.summary]))}

Every command takes --json and --help. With no history of your own, try:
  backtrail search "retry limit" --demo`;
}

export function commandHelp(command: Command): string {
  const flags = Object.entries(flagsOf(command)).map(([name, { value, help }]): [string, string] => [
    value ? `--${name} <${value}>` : `--${name}`,
    help,
  ]);
  return `Usage: backtrail ${signature(command)} [flags]

${command.summary}.

${table(flags)}

Examples:
${command.examples.map((example) => `  backtrail ${example}`).join("\n")}`;
}
