export type Parameters = Record<string, string | number | boolean | readonly string[] | undefined>;

/** A failure, with the library's code. */
export class ApiError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** A route with its parameters, in one order however they were given. */
export function requestPath(name: string, parameters: Parameters): string {
  const query = new URLSearchParams(
    Object.entries(parameters).flatMap(([key, value]) =>
      [value ?? []].flat().map((each) => [key, String(each)]),
    ),
  );
  query.sort();
  return query.size > 0 ? `${name}?${query}` : name;
}
