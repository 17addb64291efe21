/** A failure that the user can act on. Its message names the cause and the remedy. */
export class BacktrailError extends Error {
  override readonly name = "BacktrailError";
  /** A stable snake_case name for programs, such as `invalid_config`. Later releases add more. */
  readonly code: string;

  constructor(code: string, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
