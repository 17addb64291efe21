import {
  keepPreviousData,
  notifyManager,
  type Query,
  QueryClient,
  queryOptions,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { SLOW_READS } from "../../src/api/slow";
import { call, isStatic } from "./client";
import type { ParametersOf, ResultOf, RouteName, WriteName } from "./routes";

// By default each answer waits for a timer, which can cost it a frame.
notifyManager.setScheduler(queueMicrotask);

export const queryClient = new QueryClient({
  defaultOptions: {
    // Requests to loopback work offline too. An answer stays valid until the status reports that history has changed.
    queries: { retry: false, staleTime: Infinity, networkMode: "always", refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});

const STATUS_MS = 1000;

const STATUS = queryOptions({
  queryKey: ["status", {}],
  async queryFn({ signal }) {
    const status = await call("status", {}, { signal });
    renewAnswers(status);
    return status;
  },
});

export function queryOf<Name extends RouteName>(name: Name, parameters: ParametersOf<Name>) {
  return queryOptions({
    queryKey: [name, parameters],
    queryFn: ({ signal }) => call(name, parameters, { signal }),
  });
}

/** @param options.keep - Show the last answer while the next one loads. */
export function useApi<Name extends RouteName>(
  name: Name,
  parameters: ParametersOf<Name>,
  { enabled = true, keep = false } = {},
) {
  return useQuery({
    ...queryOf(name, parameters),
    enabled,
    ...(keep && { placeholderData: keepPreviousData }),
  });
}

export function useIsIndexing(): boolean {
  const select = (status: { ready: boolean; busy: boolean }) => !status.ready || status.busy;
  return useQuery({ ...STATUS, select }).data ?? false;
}

const isOfHistory = ({ queryKey: [name] }: Query) => name !== "status" && name !== "script";
/** These cost too much to ask again at each change, and a graph would be laid out anew under the reader. So new history reaches these at the next visit. */
const isSlow = ({ queryKey: [name] }: Query) => SLOW_READS.some((slow) => slow === name);

/** Calls a route that writes, and then loads anew all that the page shows. */
export function useWrite<Name extends WriteName>(name: Name) {
  return useMutation({
    mutationFn: (parameters: ParametersOf<Name>) => call(name, parameters, { method: "POST" }),
    onSuccess: () => queryClient.invalidateQueries({ predicate: isOfHistory }),
  });
}

/** The status of which the page's answers are. */
let answered: ResultOf<"status"> | undefined;

function renewAnswers(status: ResultOf<"status">): void {
  answered ??= status;
  const { revision, ready, busy } = answered;
  // An answer that is on its way may be of the old history, and typing comes first. The next poll tries again.
  if (revision === status.revision || queryClient.isFetching({ predicate: isOfHistory }) > 0) return;
  answered = status;
  queryClient.invalidateQueries({ predicate: isOfHistory, refetchType: "none" });
  queryClient.refetchQueries({
    type: "active",
    predicate: (query) => isOfHistory(query) && (!ready || busy || !isSlow(query)),
  });
}

/** Polls the server, which refreshes meanwhile, and renews what new history has made stale. Use it once. */
export function useStatus() {
  return useQuery({ ...STATUS, refetchInterval: isStatic ? false : STATUS_MS });
}
