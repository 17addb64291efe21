import type { Outline } from "@backtrail/memory";
import { parseLocation, sumTokens, type Tokens } from "@backtrail/schema";
import { memo, useEffect, useRef } from "react";
import { Link } from "../app/address";
import { counted, grouped } from "../kit/format";
import { allTokens, countOrDash, inAndOut } from "../kit/tokens";
import { refTo } from "./reading";
import { jumpToTurn } from "./TurnList";

/** The list follows the reader, so a session of thousands of turns needs only those nearby. */
const NEARBY_TURNS = 150;

export const Contents = memo(function Contents({ outline, current }: { outline: Outline; current?: string }) {
  const { turns, agents, session, agentId } = outline;
  const number = Number(current ?? parseLocation(outline.location ?? "")?.turn ?? 0);
  const list = useRef<HTMLOListElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the marked item changes with it.
  useEffect(() => {
    const item = list.current?.querySelector<HTMLElement>("[aria-current]");
    if (!list.current || !item) return;
    const { scrollTop, clientHeight } = list.current;
    if (item.offsetTop < scrollTop || item.offsetTop + item.offsetHeight > scrollTop + clientHeight)
      list.current.scrollTop = item.offsetTop - clientHeight / 2;
  }, [number]);
  const most = turns.reduce((highest, { tokens }) => Math.max(highest, allTokens(tokens)), 1);

  return (
    <>
      <details open={innerWidth > 900}>
        <summary className="caption">Tokens</summary>
        <TokenTable outline={outline} />
      </details>
      {agents.length > 0 && (
        <details open={innerWidth > 900 && agents.length <= 5}>
          <summary className="caption">{counted(agents.length, "sub-agent")}</summary>
          <div className="agents">
            {agents.map((agent) => (
              <Link
                key={agent.agentId}
                to={{ transcript: refTo(session.sessionId, { agentId: agent.agentId }) }}
                className="entry"
                aria-current={agent.agentId === agentId || undefined}
              >
                <span className="one-line">{agent.name ?? agent.agentId}</span>
                <small title="Tokens">{countOrDash(allTokens(agent.tokens) || undefined)}</small>
              </Link>
            ))}
          </div>
        </details>
      )}
      <h2 className="caption wide-only">{counted(turns.length, "turn")}</h2>
      <ol ref={list} className="wide-only">
        {turns
          .filter(({ turnIndex }) => Math.abs(turnIndex - number) <= NEARBY_TURNS)
          .map(({ turnIndex, prompt, tokens, abandoned, compacted }) => (
            <li key={turnIndex} data-compacted={compacted}>
              <button
                type="button"
                className="entry"
                aria-current={turnIndex === number || undefined}
                // The keys j and k step through turns, so Tab stops only at the current one.
                tabIndex={turnIndex === number ? 0 : -1}
                title={inAndOut(tokens, (count) => `${grouped(count)} tokens`)}
                onClick={() => jumpToTurn(turnIndex)}
              >
                <small>{turnIndex}</small>
                <span className="one-line">
                  {abandoned ? (
                    <s>{prompt ?? "Rewound"}</s>
                  ) : (
                    (prompt ?? (compacted ? "Continued after a compaction" : `Turn ${turnIndex}`))
                  )}
                </span>
                <i className="share">
                  <i style={{ width: `${(allTokens(tokens) / most) * 100}%` }} />
                </i>
              </button>
            </li>
          ))}
      </ol>
    </>
  );
});

function sum(items: readonly { tokens: Tokens }[]): Tokens {
  return sumTokens(items.map(({ tokens }) => tokens));
}

function TokenTable({ outline: { turns, agents, agentId, session } }: { outline: Outline }) {
  const own = turns.filter((turn) => !turn.inherited);
  const byModel = [...Map.groupBy(own, (turn) => turn.model ?? "Unknown model")];
  const rows = [
    ...byModel.map(([model, each]) => [model, sum(each)] as const),
    ["Sub-agents", sum(agentId === null ? agents : [])] as const,
  ].filter(([, tokens]) => allTokens(tokens) > 0);
  if (rows.length === 0) return <p className="quiet">The client recorded none.</p>;
  if (rows.length > 1 || agentId !== null) rows.push(["Whole session", session.tokens]);
  return (
    <table className="numbers">
      <thead>
        <tr>
          <th>Used by</th>
          <th title="With cached tokens">In</th>
          <th>Out</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, { input, output }]) => (
          <tr key={name}>
            <td>{name}</td>
            <td title={input === undefined ? undefined : grouped(input)}>{countOrDash(input)}</td>
            <td title={output === undefined ? undefined : grouped(output)}>{countOrDash(output)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
