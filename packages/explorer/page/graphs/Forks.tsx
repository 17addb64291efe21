import type { TreeResult } from "@backtrail/memory";
import { GitFork } from "lucide-react";
import { useMemo } from "react";
import { useApi } from "../api/queries";
import { Link } from "../app/address";
import { counted, day, titleOf, words } from "../kit/format";
import { SessionRow } from "../kit/sessions";
import { Empty, Loaded } from "../kit/states";
import { Diagram } from "./Diagram";
import { Evidence } from "./Evidence";

const LATEST_SESSIONS = 500;

const KINDS: Readonly<Record<string, { name: string; colour: string }>> = {
  session: { name: "Session", colour: "var(--series-0)" },
  missing: { name: "Not indexed", colour: "var(--strong-line)" },
  rewind: { name: "Rewound", colour: "var(--series-1)" },
  compaction: { name: "Compacted", colour: "var(--series-6)" },
  subagent: { name: "Sub-agent", colour: "var(--series-3)" },
};

export function Forks({ of }: { of?: string }) {
  const tree = useApi("tree", { ref: of ?? "" }, { enabled: Boolean(of) });
  return of ? <Loaded query={tree}>{(found) => <Tree {...found} />}</Loaded> : <RecentForks />;
}

function RecentForks() {
  return (
    <Loaded query={useApi("sessions", { limit: LATEST_SESSIONS })}>
      {(sessions) => {
        const forks = sessions.filter(({ parentSessionId }) => parentSessionId !== null);
        return forks.length === 0 ? (
          <Empty icon={GitFork} title="No recent session is a fork">
            Every session has a tree of its rewinds, compactions and sub-agents.{" "}
            <Link to={{ view: "sessions" }}>Open one</Link> and choose Fork tree.
          </Empty>
        ) : (
          <>
            <p className="lead">
              Recent forks. Choose one to see its family, or choose Fork tree in any session.
            </p>
            {forks.map((session) => (
              <SessionRow
                key={session.sessionId}
                session={session}
                to={{ view: "forks", of: session.sessionId }}
              />
            ))}
          </>
        );
      }}
    </Loaded>
  );
}

function Tree({ sessionId, nodes: members, edges: branches }: TreeResult) {
  const { nodes, edges } = useMemo(
    () => ({
      nodes: members.map((node) => {
        const { name = words(node.kind), colour = "var(--quiet)" } = KINDS[node.kind] ?? {};
        const isFork = node.kind === "session" && node !== members[0];
        return {
          id: node.id,
          label:
            (isFork && node.firstPrompt) ||
            node.title ||
            (node.kind === "compaction" ? "Summary of earlier turns" : (node.agentId ?? titleOf(node))),
          note: [
            isFork ? "Fork" : name,
            node.turnCount > 0 && counted(node.turnCount, "turn"),
            day(node.startedAt),
          ]
            .filter(Boolean)
            .join(" · "),
          colour,
          to: node.ref ? { transcript: node.ref } : null,
          isCentre: node.id === sessionId,
        };
      }),
      edges: branches.map(({ from, to, type, turn, evidence }) => ({
        from,
        to,
        label: type === "subagent" ? "started" : type,
        strength: type === "fork" ? 0.3 : 0,
        isDashed: type === "rewind",
        evidence: `${turn === null ? "At an unknown turn" : `At turn ${turn}`}. Known from: ${words(evidence)}.`,
      })),
    }),
    [sessionId, members, branches],
  );
  return (
    <>
      <p className="lead">
        {edges.length === 0
          ? "This session has no fork, rewind, compaction or sub-agent."
          : "Where this session comes from, and all that branches from there."}
      </p>
      <Evidence nodes={nodes} edges={edges} title="Branches">
        {(litEdge) => (
          <Diagram label="Fork tree" nodes={nodes} edges={edges} litEdge={litEdge} layout="layered" />
        )}
      </Evidence>
    </>
  );
}
