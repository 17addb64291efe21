import type { Outline } from "@backtrail/memory";
import { parseRef } from "@backtrail/schema";
import { useMemo } from "react";
import { useApi } from "../api/queries";
import { type Address, useAddress } from "../app/address";
import { titleOf } from "../kit/format";
import { Title } from "../kit/labels";
import { Loaded } from "../kit/states";
import { byLetters, byWords } from "../text/matcher";
import { Contents } from "./Contents";
import { EventView } from "./EventView";
import { FindBar } from "./FindBar";
import { ReadingContext } from "./reading";
import { SessionHeader } from "./SessionHeader";
import { TurnList } from "./TurnList";
import { targetOf } from "./target";
import "./transcript.css";

export default function TranscriptView() {
  const address = useAddress();
  const target = targetOf(address);
  const ref = parseRef(target);
  if (ref?.type === "event") return <EventView target={target} />;
  // Within one session, named in full or by its start, the page stays while the next place is looked up.
  return <Conversation key={(ref?.sessionId ?? target).slice(0, 8)} target={target} address={address} />;
}

function Conversation({ target, address }: { target: string; address: Address }) {
  const query = useApi("outline", { ref: target }, { keep: true });
  return (
    <Loaded query={query}>
      {(outline) => (
        <Transcript outline={outline} address={address} visit={query.isPlaceholderData ? null : target} />
      )}
    </Loaded>
  );
}

function Transcript({
  outline,
  address,
  visit,
}: {
  outline: Outline;
  address: Address;
  visit: string | null;
}) {
  const { find, steps } = address;
  const highlight =
    address.highlight ?? new URLSearchParams(address.transcript?.split("?")[1]).get("highlight");
  const match = find && address.match ? Number(address.match) - 1 : null;
  const { agentId, agents, session } = outline;
  const reading = useMemo(() => {
    const matcher = find?.trim() ? byLetters(find) : highlight ? byWords(highlight) : null;
    return { sessionId: session.sessionId, agentId, agents, matcher, steps, isFinding: Boolean(find) };
  }, [session.sessionId, agentId, agents, find, highlight, steps]);
  return (
    <ReadingContext value={reading}>
      <div className="page transcript">
        <Title>{titleOf(session)}</Title>
        <aside className="contents" aria-label="About this session">
          <SessionHeader outline={outline} />
          <Contents outline={outline} current={address.turn} />
        </aside>
        <div className="conversation">
          <FindBar key={agentId} outline={outline} address={address} />
          <TurnList
            key={`${session.sessionId} ${agentId}`}
            outline={outline}
            visit={visit && `${visit} ${match} ${address.quote}`}
            match={match}
            quote={find ? undefined : address.quote}
          />
        </div>
      </div>
    </ReadingContext>
  );
}
