import { stored } from "../app/storage";
import { ApiError, type Parameters, requestPath } from "./request";
import type { ParametersOf, ResultOf, RouteName } from "./routes";

/** The static demo has no server. Its page names a file that holds the history. */
const demoFile = document.querySelector<HTMLMetaElement>("meta[name=backtrail-demo]")?.content;
export const isStatic = demoFile !== undefined;
const demo = demoFile && import("../demo/backend").then(({ loadDemo }) => loadDemo(demoFile));

/** The token leaves the address, so that no link that is copied holds it. Other tabs find it in storage. */
const printedToken = (() => {
  const url = new URL(location.href);
  const token = url.searchParams.get("token");
  if (token === null) return null;
  stored.set("token", token);
  url.searchParams.delete("token");
  history.replaceState(null, "", url);
  return token;
})();

export async function call<Name extends RouteName>(
  name: Name,
  parameters: ParametersOf<Name>,
  options: { signal?: AbortSignal; method?: "POST" } = {},
): Promise<ResultOf<Name>> {
  if (demo) return (await demo)(name, parameters as Parameters) as ResultOf<Name>;
  const headers = {
    Authorization: `Bearer ${encodeURIComponent(stored.get("token") ?? printedToken ?? "")}`,
  };
  const response = await fetch(`/api/${requestPath(name, parameters as Parameters)}`, {
    ...options,
    headers,
  }).catch((cause) => {
    if (options.signal?.aborted) throw cause;
    throw new ApiError("unreachable", "The Explorer has stopped. Run `backtrail explore` to start it again.");
  });
  if (response.ok) return response.json();
  const { code = "failed", error = `The server answered ${response.status} ${response.statusText}.` } =
    await response.json().catch(() => ({}));
  throw new ApiError(code, error);
}
