import { keepPreviousData, notifyManager, QueryClient, queryOptions, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { call, isStatic } from "./client";
import type { ParametersOf, RouteName } from "./routes";

// By default each answer waits for a timer, which can cost it a frame.
notifyManager.setScheduler(queueMicrotask);

export const queryClient = new QueryClient({
  defaultOptions: {
    // Requests to loopback work offline too. An answer stays valid until the status reports that history has changed.
    queries: { retry: false, staleTime: Infinity, networkMode: "always", refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});

/**
 * These routes are fetched again as soon as history changes. Search results and graphs would shift under the reader,
 * so they wait for the next visit.
 */
const LIVE: readonly unknown[] = ["events", "sessions", "outline", "context"] satisfies RouteName[];
const STATUS_MS = 1000;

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
  return useQuery({ ...queryOf("status", {}), select }).data ?? false;
}

/** Polls the server, which refreshes meanwhile, and renews what new history has made stale. Use it once. */
export function useStatus() {
  const status = useQuery({ ...queryOf("status", {}), refetchInterval: isStatic ? false : STATUS_MS });
  const seen = useRef(status.data);
  useEffect(() => {
    const [before, now] = [seen.current, status.data];
    seen.current = now;
    if (!before || before.revision === now?.revision) return;
    const isUrgent = ([name]: readonly unknown[]) => LIVE.includes(name) || !before.ready || before.busy;
    queryClient.invalidateQueries({
      predicate: ({ queryKey }) => queryKey[0] !== "status",
      refetchType: "none",
    });
    queryClient.refetchQueries({
      type: "active",
      stale: true,
      predicate: ({ queryKey }) => isUrgent(queryKey),
    });
  }, [status.data]);
  return status;
}
