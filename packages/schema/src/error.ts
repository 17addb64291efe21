/** Writes a message that names options, given how its reader spells them: `dryRun`, or `--dry-run`. */
export type Wording = (named: (option: string) => string) => string;

/** A failure that the user can act on. Its message names the cause and the remedy. */
export class BacktrailError extends Error {
  override readonly name = "BacktrailError";
  /** A stable snake_case name for programs, such as `invalid_config`. Later releases add more. */
  readonly code: string;
  /** The option at fault, by its name in the library: the first that the message names. */
  readonly option: string | undefined;
  readonly #wording: Wording;

  constructor(code: string, message: string | Wording, options?: { cause?: unknown }) {
    const wording = typeof message === "string" ? () => message : message;
    const named: string[] = [];
    const keep = (option: string) => {
      named.push(option);
      return option;
    };
    super(wording(keep), options);
    this.code = code;
    this.option = named[0];
    this.#wording = wording;
  }

  /** The message, for a front end that spells options in its own way. */
  messageWith(spell: (option: string) => string): string {
    return this.#wording(spell);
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
