import { stored } from "../app/storage";
import { ApiError, type Parameters, requestPath } from "./request";
import type { ParametersOf, ResultOf, RouteName } from "./routes";

/** The static demo has no server. Its page names a file that holds the history. */
const demoFile = document.querySelector<HTMLMetaElement>("meta[name=backtrail-demo]")?.content;
export const isStatic = demoFile !== undefined;
const demo = demoFile && import("../demo/backend").then(({ loadDemo }) => loadDemo(demoFile));

/** The token leaves the address, so that no link that is copied holds it. */
let printedToken = (() => {
  const url = new URL(location.href);
  const token = url.searchParams.get("token");
  if (token === null) return null;
  if (stored.get("token") === null) stored.set("token", token);
  url.searchParams.delete("token");
  history.replaceState(history.state, "", url);
  return token;
})();

/** The address may be an earlier run's, so its token replaces the one that all tabs share only once it has worked. */
async function fetchWithToken(path: string, options: RequestInit): Promise<Response> {
  const printed = printedToken;
  const token = encodeURIComponent(printed ?? stored.get("token") ?? "");
  // The page polls the status, which keeps the index current, so no key press need wait for a refresh.
  const response = await fetch(path, {
    ...options,
    headers: { Authorization: `Bearer ${token}`, Prefer: "wait=0" },
  });
  if (printed === null) return response;
  if (response.status === 401) {
    printedToken = null;
    return fetchWithToken(path, options);
  }
  if (stored.get("token") !== printed) stored.set("token", printed);
  return response;
}

export async function call<Name extends RouteName>(
  name: Name,
  parameters: ParametersOf<Name>,
  options: { signal?: AbortSignal; method?: "POST" } = {},
): Promise<ResultOf<Name>> {
  if (demo) return (await demo)(name, parameters as Parameters) as ResultOf<Name>;
  const path = `/api/${requestPath(name, parameters as Parameters)}`;
  const response = await fetchWithToken(path, options).catch((cause) => {
    if (options.signal?.aborted) throw cause;
    throw new ApiError("unreachable", "The Explorer has stopped. Run `backtrail explore` to start it again.");
  });
  if (response.ok) return response.json();
  const { code = "failed", error = `The server answered ${response.status} ${response.statusText}.` } =
    await response.json().catch(() => ({}));
  throw new ApiError(code, error);
}
