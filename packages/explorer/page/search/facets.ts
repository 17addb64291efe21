import type { ParametersOf } from "../api/routes";
import { type Address, splitList } from "../app/address";
import { providerName, words } from "../kit/format";

/** Each facet's name in the URL, in a search's options and in its result. */
export const FACETS = [
  { key: "fp", option: "project", counts: "projects", label: "Project", nameOf: String },
  { key: "fv", option: "provider", counts: "providers", label: "Provider", nameOf: providerName },
  { key: "fk", option: "kind", counts: "kinds", label: "Kind", nameOf: words },
  { key: "ft", option: "type", counts: "types", label: "Event type", nameOf: words },
  { key: "fi", option: "intent", counts: "intents", label: "Intent", nameOf: words },
  { key: "fq", option: "shape", counts: "shapes", label: "Diff shape", nameOf: words },
  { key: "fs", option: "source", counts: "sources", label: "Match source", nameOf: words },
] as const;
export type Facet = (typeof FACETS)[number];

/** The kinds of hit that lie in a transcript. */
export const KINDS = ["prompt", "plan", "task", "reply", "thinking", "toolInput", "toolResult", "summary"];

export function chosenIn(address: Address, { key }: Facet): string[] {
  return [...splitList(address[key]), ...(key === "fp" && address.project ? [address.project] : [])];
}

/** @param except - A facet to leave open. */
export function filtersOf(address: Address, except?: Facet): Partial<ParametersOf<"search">> {
  const chosen = FACETS.filter((facet) => facet !== except).map(
    (facet) => [facet.option, chosenIn(address, facet)] as const,
  );
  return {
    ...Object.fromEntries(chosen.filter(([, names]) => names.length > 0)),
    since: address.since,
    session: address.session,
  };
}

export const NO_FILTERS: Address = Object.fromEntries(
  [...FACETS.map(({ key }) => key), "project", "since", "session"].map((key) => [key, undefined]),
);
