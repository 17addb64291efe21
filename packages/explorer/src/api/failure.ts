import { BacktrailError } from "@backtrail/memory";

/** A failure as the CLI prints it with `--json`. */
export interface Failure {
  error: string;
  code: string;
}

export function failureBody(thrown: unknown): Failure {
  return {
    error: thrown instanceof Error ? thrown.message : String(thrown),
    code: thrown instanceof BacktrailError ? thrown.code : "failed",
  };
}

export function statusOf({ code }: Failure): 400 | 404 | 409 | 500 {
  if (code.endsWith("not_found")) return 404;
  if (code === "invalid_argument" || code.startsWith("ambiguous_")) return 400;
  return code === "busy" || code === "read_only" ? 409 : 500;
}
