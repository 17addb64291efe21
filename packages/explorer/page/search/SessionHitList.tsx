import type { Hit, SessionHits } from "@backtrail/memory";
import { type KeyboardEvent, memo } from "react";
import { addressOf, change, Link } from "../app/address";
import { day, grouped, providerName, titleOf, words } from "../kit/format";
import { moveFocus } from "../kit/keys";
import { Badge, Details, ProjectLabel } from "../kit/labels";
import { Marked } from "../text/Marked";
import { plainSnippet } from "./snippet";

export const SessionHitList = memo(function SessionHitList({
  result,
  query,
  isAlone,
}: {
  result: SessionHits;
  query: string;
  /** The search is of this session only. */
  isAlone: boolean;
}) {
  const { sessionId, hits, totalHits = 0 } = result;
  return (
    <article className="result">
      <header>
        <h2 className="one-line">
          {sessionId === null ? (
            result.title || "Outside any session"
          ) : (
            <Link to={addressOf(sessionId, query)} tabIndex={-1}>
              {titleOf(result)}
            </Link>
          )}
        </h2>
        <Details>
          {result.project && <ProjectLabel name={result.project} />}
          {providerName(result.provider)}
          {day(hits[0]?.timestamp)}
        </Details>
      </header>
      {hits.map((hit) => (
        <Link
          key={hit.ref + hit.snippet}
          to={addressOf(hit.ref, query)}
          className="row hit"
          data-item
          data-ref={hit.ref}
          data-kind={hit.kind}
          onKeyDown={onArrow}
        >
          <HitKind {...hit} />
          <span className="snippet">
            <Marked text={plainSnippet(hit)} query={query} />
            {hit.agentName && <Badge>sub-agent: {hit.agentName}</Badge>}
            {hit.supersededBy && (
              <span title={hit.supersededBy.title}>
                <Badge tone="warn">superseded on {day(hit.supersededBy.timestamp)}</Badge>
              </span>
            )}
            {hit.abandoned && <Badge tone="warn">rewound</Badge>}
            {hit.source === "semantic" && <Badge>by meaning</Badge>}
            {hit.duplicateCount && <Badge>+{hit.duplicateCount} alike</Badge>}
          </span>
        </Link>
      ))}
      {sessionId !== null && !isAlone && totalHits > hits.length && (
        <button
          type="button"
          className="link"
          onClick={() => change({ session: sessionId, limit: undefined })}
        >
          {grouped(totalHits - hits.length)} more in this session
        </button>
      )}
    </article>
  );
});

/** A tool's name may be cut, so which side of the call matched stands apart from it. */
function HitKind({ kind, toolName, eventType }: Hit) {
  return (
    <span className="hit-kind">
      <span className="one-line" title={toolName}>
        {toolName ?? words(eventType ?? kind)}
      </span>{" "}
      {toolName && (
        <small>{kind === "toolResult" ? "output" : kind === "toolInput" ? "input" : words(kind)}</small>
      )}
    </span>
  );
}

function onArrow(event: KeyboardEvent): void {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  if (!moveFocus(event.key === "ArrowDown" ? 1 : -1) && event.key === "ArrowUp")
    document.querySelector<HTMLElement>("input[type=search]")?.focus();
}
