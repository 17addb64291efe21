import type { SearchResult } from "@backtrail/memory";
import { SearchX } from "lucide-react";
import { type Address, change, splitList } from "../app/address";
import { Select } from "../kit/controls";
import { bytes, counted, grouped, words } from "../kit/format";
import { Badge } from "../kit/labels";
import { PeriodSelect } from "../kit/PeriodSelect";
import { Empty, Loaded, withCode } from "../kit/states";
import { FacetPanel } from "./FacetPanel";
import { NO_FILTERS } from "./facets";
import { useFirstScreen } from "./firstScreen";
import { Histogram } from "./Histogram";
import { SessionHitList } from "./SessionHitList";
import { PAGE, useSearch } from "./useSearch";

const CONFIDENCE = {
  strong: { tone: "good", label: "Strong match", why: "One place holds nearly all that you asked for." },
  weak: { tone: "warn", label: "Weak match", why: "No place holds all that you asked for." },
  none: { tone: "bad", label: "No good match", why: "These only share a word or two with your query." },
} as const;

const ORDERS = [
  ["", "Best first"],
  ["recent", "Newest first"],
] as const;

export function Results({ address }: { address: Address }) {
  const search = useSearch(address);
  return (
    <Loaded query={search} reset={NO_FILTERS}>
      {(found) => (
        <div className="results" aria-busy={search.isPlaceholderData} data-query={found.query}>
          <FacetPanel address={address} found={found} />
          <section aria-label="Results">
            <div className="summary">
              <Totals found={found} />
              <Select
                label="Order"
                value={address.sort}
                options={ORDERS}
                onChange={(sort) => change({ sort })}
              />
              <PeriodSelect address={address} />
            </div>
            <Remarks found={found} address={address} />
            <Histogram found={found} />
            {address.session && (
              <p className="quiet">
                Only one session, with what it inherited.{" "}
                <button
                  type="button"
                  className="link"
                  onClick={() => change({ session: undefined, limit: undefined })}
                >
                  Search all sessions
                </button>
              </p>
            )}
            <Sessions found={found} address={address} />
            {found.results.length === 0 && (
              <Empty icon={SearchX} title="Nothing matches">
                {found.coverage.hiddenByFilters > 0
                  ? "Try it without the filters."
                  : "Try fewer words, or other ones."}
              </Empty>
            )}
            <More found={found} address={address} isLoading={search.isPlaceholderData} />
          </section>
        </div>
      )}
    </Loaded>
  );
}

interface ListProps {
  found: SearchResult;
  address: Address;
}

/** The list first takes in more sessions, and when all are there, the rest of their hits. */
function More({
  found: { returnedHits, totalHits, nextOffset, coverage },
  address,
  isLoading,
}: ListProps & { isLoading: boolean }) {
  const isCapped = nextOffset === null && !address.all && !address.session;
  // While more is loading, the answer is still that of the last address, and the button must keep its focus.
  if (returnedHits >= totalHits || (nextOffset === null && !isCapped && !isLoading)) return null;
  const limit = `${Math.max(returnedHits * 2, returnedHits + PAGE)}`;
  return (
    <p className="list-end quiet">
      {grouped(returnedHits)} of {coverage.estimated && "up to "}
      {counted(totalHits, "hit")}
      <button
        type="button"
        className="button"
        onClick={() => change({ limit, ...(isCapped && { all: "true" }) }, { replace: true })}
      >
        Show more
      </button>
    </p>
  );
}

function Sessions({ found, address }: ListProps) {
  const respelled = found.missingWords.flatMap(({ searched }) => searched ?? []);
  const marked = [found.query, ...respelled, ...splitList(address.also)].join(" ");
  return useFirstScreen(found).map((result) => (
    <SessionHitList
      key={`${result.provider} ${result.sessionId ?? result.hits[0]?.ref}`}
      result={result}
      query={marked}
      isAlone={Boolean(address.session)}
    />
  ));
}

function Totals({ found: { totalHits, confidence, coverage } }: { found: SearchResult }) {
  const { tone, label, why } = CONFIDENCE[confidence];
  return (
    <p role="status">
      {totalHits > 0 && (
        <span title={why}>
          <Badge tone={tone}>{label}</Badge>
        </span>
      )}
      <b>{`${coverage.estimated ? "Up to " : ""}${counted(totalHits, "hit")}`}</b>
      <span className="quiet">
        searched {counted(coverage.sessions, "session")}, {bytes(coverage.bytes)}
        {coverage.vectors && ", by words and meaning"}
      </span>
    </p>
  );
}

const quoted = (texts: readonly string[]) => texts.map((text) => `“${text.trim()}”`).join(", ");

/** Notices about what the search left out, and about how it changed the query. */
function Remarks({
  found: { coverage, missingWords, excluded },
  address: { q: typed = "", also },
}: ListProps) {
  const unread = Object.entries({ ...coverage.skipped, "too long to index whole": coverage.cut }).filter(
    ([, count]) => count > 0,
  );
  return (
    <ul className="remarks">
      {missingWords.slice(0, 5).map(({ word, suggestions, searched }) => (
        <li key={word}>
          “{word}” occurs nowhere{searched && `, so “${searched}” was searched`}.{" "}
          {suggestions.map((other) => (
            <button
              key={other}
              type="button"
              className="link"
              onClick={() => change({ q: typed.replace(word, () => other) })}
            >
              Try “{other}”
            </button>
          ))}
        </li>
      ))}
      {also && <li>Also searched: {quoted(splitList(also))}.</li>}
      {excluded.length > 0 && <li>Without {quoted(excluded)}.</li>}
      {coverage.hiddenByFilters > 0 && (
        <li>
          Filters hide {counted(coverage.hiddenByFilters, "hit")}.{" "}
          <button type="button" className="link" onClick={() => change(NO_FILTERS)}>
            Clear filters
          </button>
        </li>
      )}
      {unread.length > 0 && (
        <li>
          <details>
            <summary>
              {counted(
                unread.reduce((sum, [, count]) => sum + count, 0),
                "record",
              )}{" "}
              could not be searched
            </summary>
            {unread.map(([reason, count]) => `${words(reason)} (${grouped(count)})`).join(", ")}
          </details>
        </li>
      )}
      {coverage.notices.map((notice) => (
        <li key={notice}>{withCode(notice)}</li>
      ))}
    </ul>
  );
}
