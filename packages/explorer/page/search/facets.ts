import type { SearchResult } from "@backtrail/memory";
import { NO_PROVIDER } from "@backtrail/schema";
import type { ParametersOf } from "../api/routes";
import { type Address, splitList } from "../app/address";
import { providerName, words } from "../kit/format";
import { NO_PERIOD, periodIn } from "../kit/period";

const clientName = (provider: string) => (provider === NO_PROVIDER ? "No client" : providerName(provider));

/** Each facet's name in the URL, in a search's options and in its result. */
export const FACETS = [
  { key: "fp", option: "project", counts: "projects", label: "Project", nameOf: String },
  { key: "fv", option: "provider", counts: "providers", label: "Provider", nameOf: clientName },
  { key: "fk", option: "kind", counts: "kinds", label: "Kind", nameOf: words },
  { key: "ft", option: "type", counts: "types", label: "Event type", nameOf: words },
  { key: "fi", option: "intent", counts: "intents", label: "Intent", nameOf: words },
  { key: "fq", option: "shape", counts: "shapes", label: "Diff shape", nameOf: words },
  { key: "fs", option: "source", counts: "sources", label: "Match source", nameOf: words },
] as const;
export type Facet = (typeof FACETS)[number];

/** Filters that are typed. Each has the name of its option in the URL. */
export const FIELDS = [
  { key: "also", label: "Other words", isList: true },
  { key: "file", label: "File", isList: true },
  { key: "cwd", label: "Started in", isList: false },
  { key: "branch", label: "Branch", isList: false },
  { key: "model", label: "Model", isList: true },
  { key: "machine", label: "Machine", isList: true },
  { key: "tag", label: "Tag", isList: true },
  { key: "excludeProject", label: "Not project", isList: true },
] as const;

const inclusion = (key: string, label: string, things: string) => ({
  key,
  label,
  options: [
    ["", `With ${things}`],
    ["exclude", `Without ${things}`],
    ["only", `Only ${things}`],
  ] as const,
});

/** Filters with a few fixed values, named in the same way. */
export const CHOICES = [
  inclusion("subagents", "Sub-agents", "sub-agents"),
  inclusion("automated", "Automated sessions", "automated sessions"),
  {
    key: "state",
    label: "State",
    options: [
      ["", "Sessions in any state"],
      ...["active", "completed", "archived"].map((state) => [state, `Only ${state} sessions`] as const),
    ] as const,
  },
  {
    key: "caseSensitive",
    label: "Case",
    options: [
      ["", "Any case"],
      ["true", "Case as typed"],
    ] as const,
  },
];

export function chosenIn(address: Address, { key }: Facet): string[] {
  return [...splitList(address[key]), ...(key === "fp" && address.project ? [address.project] : [])];
}

/** @param except - A facet to leave open. */
export function filtersOf(address: Address, except?: Facet): Partial<ParametersOf<"search">> {
  const given: (readonly [string, string | string[] | undefined])[] = [
    ...FACETS.filter((facet) => facet !== except).map(
      (facet) => [facet.option, chosenIn(address, facet)] as const,
    ),
    ...FIELDS.map(
      ({ key, isList }) =>
        [
          key,
          isList
            ? splitList(address[key])
                .map((each) => each.trim())
                .filter(Boolean)
            : address[key],
        ] as const,
    ),
    ...CHOICES.map(({ key }) => [key, address[key]] as const),
    ...Object.entries({ ...periodIn(address), session: address.session }),
  ];
  return Object.fromEntries(given.filter(([, value]) => value?.length));
}

const KEYS = [...FACETS, ...FIELDS, ...CHOICES].map(({ key }) => key);

/** A rewording hides nothing, so it stays. */
export const NO_FILTERS: Address = {
  ...NO_PERIOD,
  ...Object.fromEntries(
    [...KEYS.filter((key) => key !== "also"), "project", "session", "limit"].map((key) => [key, undefined]),
  ),
};

/** A facet's values with their counts. What no client wrote gets a pill too, so that the providers add up to the total. */
export function countsOf(facets: SearchResult["facets"], { counts }: Facet) {
  const count = counts === "providers" && facets.withoutProvider;
  return [...(facets[counts] ?? []), ...(count ? [{ name: NO_PROVIDER, count }] : [])];
}
