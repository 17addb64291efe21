/** A failure that the user can act on. Its message names the cause and the remedy. */
export class BacktrailError extends Error {
  override readonly name = "BacktrailError";
  /** A stable snake_case name for programs, such as `invalid_config`. Later releases add more. */
  readonly code: string;

  constructor(code: string, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }

  /** Bundles carry their own copies of this class, and an error may pass from one to another. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass keeps the ordinary test.
    if (this !== BacktrailError) return Function.prototype[Symbol.hasInstance].call(this, value);
    return value instanceof Error && value.name === "BacktrailError";
  }
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
