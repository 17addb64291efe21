import type { SearchResult } from "@backtrail/memory";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import type { Address } from "../app/address";
import { filtersOf } from "./facets";

export const PAGE = 25;
const HITS_PER_SESSION = 3;

/** The word that is being typed, if the text ends in one. */
export const lastWord = (text: string) =>
  /(?<=^|\s)[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u.exec(text.slice(-80))?.[0];

export function useSearch(address: Address) {
  const q = address.q ?? "";
  const parameters = {
    ...filtersOf(address),
    q,
    limit: Math.floor(Number(address.limit)) || PAGE,
    hitsPerSession: HITS_PER_SESSION,
    sort: address.sort === "recent" ? ("recent" as const) : undefined,
  };
  return useQuery({
    queryKey: ["search", "typed", parameters],
    placeholderData: keepPreviousData,
    async queryFn({ signal }) {
      const found = await call("search", parameters, { signal });
      const unfinished = lastWord(q);
      const lacks = (result: SearchResult) => result.missingWords.some(({ word }) => word === unfinished);
      if (!lacks(found)) return found;
      // A last word that occurs nowhere is likely the start of one that does.
      const completed = await call("search", { ...parameters, q: `${q}*` }, { signal });
      return lacks(completed) ? found : completed;
    },
  });
}
