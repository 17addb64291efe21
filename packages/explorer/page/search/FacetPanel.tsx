import type { SearchResult } from "@backtrail/memory";
import { SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import { useApi } from "../api/queries";
import { type Address, change, joinList } from "../app/address";
import { grouped } from "../kit/format";
import { ProjectLabel } from "../kit/labels";
import { chosenIn, countsOf, FACETS, type Facet, filtersOf } from "./facets";
import { MoreFilters } from "./MoreFilters";
import { useSettled } from "./useSearch";

const FIRST_SHOWN = 7;

interface Props {
  address: Address;
  found: SearchResult;
}

export function FacetPanel(props: Props) {
  const [isOpen, setOpen] = useState(false);
  const { session, since, before, ...filters } = filtersOf(props.address);
  const chosen = Object.values(filters).flat().length;
  const isSettled = useSettled(props.address.q ?? "") === props.address.q;
  return (
    <aside className="facets" aria-label="Filters" data-open={isOpen}>
      <button
        type="button"
        className="button narrow-only"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <SlidersHorizontal />
        Filters{chosen > 0 && ` (${chosen})`}
      </button>
      <MoreFilters address={props.address} />
      {FACETS.map((facet) => (
        <Pills key={facet.key} facet={facet} isSettled={isSettled} {...props} />
      ))}
    </aside>
  );
}

function Pills({ facet, address, found, isSettled }: Props & { facet: Facet; isSettled: boolean }) {
  const [showsAll, setShowsAll] = useState(false);
  const chosen = chosenIn(address, facet);
  // Values of one facet are OR-ed, so its counts come from the search without its own choice.
  const parameters = { ...filtersOf(address, facet), q: found.query, limit: 1 };
  const open = useApi("search", parameters, { enabled: chosen.length > 0 && isSettled, keep: true });
  const { facets } = (chosen.length > 0 && open.data) || found;
  // Until then the counts are another search's, so only the names stay.
  const isCounted = chosen.length === 0 || !open.isPlaceholderData;
  const counts = countsOf(facets, facet);
  const emptied = chosen.filter((name) => !counts.some((each) => each.name === name));
  const all = [...counts, ...emptied.map((name) => ({ name, count: 0 }))];
  const shown = all.filter(
    ({ name }, position) => showsAll || position < FIRST_SHOWN || chosen.includes(name),
  );
  if (all.length === 0) return null;

  function toggle(name: string) {
    const next = chosen.includes(name) ? chosen.filter((each) => each !== name) : [...chosen, name];
    change({
      [facet.key]: joinList(next),
      limit: undefined,
      ...(facet.key === "fp" && { project: undefined }),
    });
  }
  return (
    <fieldset>
      <legend className="caption">{facet.label}</legend>
      {shown.map(({ name, count }) => (
        <button
          key={name}
          type="button"
          className="pill"
          aria-pressed={chosen.includes(name)}
          onClick={() => toggle(name)}
        >
          <span className="one-line">
            {facet.key === "fp" ? <ProjectLabel name={name} /> : facet.nameOf(name)}
          </span>{" "}
          <small>{isCounted ? grouped(count) : "…"}</small>
        </button>
      ))}
      {shown.length < all.length && (
        <button type="button" className="link" onClick={() => setShowsAll(true)}>
          {all.length - shown.length} more
        </button>
      )}
    </fieldset>
  );
}
