import { keepPreviousData, useIsFetching, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { call } from "../api/client";
import { queryClient } from "../api/queries";
import { sendInOrder } from "../api/turns";
import type { Address } from "../app/address";
import { filtersOf } from "./facets";

export const PAGE = 25;
const HITS_PER_SESSION = 3;
const PAUSE_MS = 120;
const KEY = ["search", "typed"];

/** The server answers in turn, so all but the search itself waits until the results are in and the typing has paused. */
export function useSettled(typed: string): string {
  const [settled, setSettled] = useState("");
  const isSearching = useIsFetching({ queryKey: KEY }) > 0;
  useEffect(() => {
    if (isSearching) return;
    const timer = setTimeout(setSettled, PAUSE_MS, typed);
    return () => clearTimeout(timer);
  }, [typed, isSearching]);
  return settled;
}

/** Whether the hits that show, if any, are still those of an earlier search. */
export const useIsBehind = () =>
  useIsFetching({ queryKey: KEY, type: "active", predicate: ({ state }) => state.data === undefined }) > 0;

export const searchAgain = () => queryClient.invalidateQueries({ queryKey: KEY }, { cancelRefetch: false });

export function useSearch(address: Address) {
  const parameters = {
    ...filtersOf(address),
    q: address.q ?? "",
    limit: Math.floor(Number(address.limit)) || PAGE,
    // With an offset the list goes on to the repeats, which the totals count too.
    offset: 0,
    hitsPerSession: address.session || address.all ? undefined : HITS_PER_SESSION,
    histogram: true,
    unfinished: true,
    sort: address.sort === "recent" ? ("recent" as const) : undefined,
  };
  return useQuery({
    queryKey: [...KEY, parameters],
    placeholderData: keepPreviousData,
    queryFn: ({ signal }) => sendInOrder(signal, () => call("search", parameters)),
  });
}
