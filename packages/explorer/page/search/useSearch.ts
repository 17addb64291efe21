import type { SearchResult } from "@backtrail/memory";
import { keepPreviousData, useIsFetching, useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import { sendInOrder } from "../api/turns";
import type { Address } from "../app/address";
import { filtersOf } from "./facets";

export const PAGE = 25;
const HITS_PER_SESSION = 3;
const KEY = ["search", "typed"];

/** The word that is being typed, if the text ends in one. */
export const lastWord = (text: string) =>
  /(?<=^|\s)[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u.exec(text.slice(-80))?.[0];

export const useIsSearching = () => useIsFetching({ queryKey: KEY }) > 0;

export function useSearch(address: Address) {
  const q = address.q ?? "";
  const parameters = {
    ...filtersOf(address),
    q,
    limit: Math.floor(Number(address.limit)) || PAGE,
    // One session is listed whole, with the repeats that paging reaches.
    ...(address.session ? { offset: 0 } : { hitsPerSession: HITS_PER_SESSION }),
    sort: address.sort === "recent" ? ("recent" as const) : undefined,
  };
  return useQuery({
    queryKey: [...KEY, parameters],
    placeholderData: keepPreviousData,
    async queryFn({ signal }) {
      const search = (q: string) => sendInOrder(signal, () => call("search", { ...parameters, q }));
      const found = await search(q);
      const unfinished = lastWord(q);
      const lacks = (result: SearchResult) => result.missingWords.some(({ word }) => word === unfinished);
      if (!lacks(found)) return found;
      // A last word that occurs nowhere is likely the start of one that does.
      const completed = await search(`${q}*`);
      return lacks(completed) ? found : completed;
    },
  });
}
