import { describeOption } from "@backtrail/memory/operations";
import { type Command, flagsOf, isValueOptional, signature } from "./command.js";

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

/** Each flag with its value, and its help. */
export function flagRows(command: Command): [string, string][] {
  return Object.entries(flagsOf(command)).map(([flag, option]) => {
    const { placeholder } = option;
    const value = placeholder && (isValueOptional(option) ? ` [${placeholder}]` : ` <${placeholder}>`);
    return [
      `--${flag}${value ?? ""}`,
      describeOption(option) + (option.kind === "list" ? ". Repeatable" : ""),
    ];
  });
}

export function commandHelp(command: Command): string {
  return `Usage: backtrail ${signature(command)} [flags]

${command.summary}.

${table(flagRows(command))}

Examples:
${command.examples.map((example) => `  backtrail ${example}`).join("\n")}`;
}
