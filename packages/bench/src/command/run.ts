/** A flag that was given wrongly. */
export class UsageError extends Error {}

/** Runs a benchmark's entry point. It exits 2 on wrong usage and 1 on failure; a missed target is neither. */
export async function runCommand(usage: string, main: () => Promise<void>): Promise<void> {
  if (process.argv.includes("--help")) return console.log(usage);
  try {
    await main();
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    const isUsage = error instanceof UsageError || code?.startsWith("ERR_PARSE_ARGS");
    console.error(isUsage ? `${message}\n\n${usage}` : message);
    process.exitCode = isUsage ? 2 : 1;
  }
}

/** Progress goes to stderr, so that stdout is the report alone. */
export function progress(message: string): void {
  console.error(message);
}
