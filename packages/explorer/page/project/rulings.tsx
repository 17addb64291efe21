import type { Outcome, TimelineEvent } from "@backtrail/memory";
import { useState } from "react";
import { isStatic } from "../api/client";
import { useApi, useWrite } from "../api/queries";
import { addressOfQuote, change, Link, useAddress } from "../app/address";
import { day } from "../kit/format";
import { Badge } from "../kit/labels";
import { OutcomeLine } from "../kit/outcome";
import { plainProse } from "../search/snippet";
import { FIRST_ITEMS, Item, type OfProject, Section } from "./Section";

type Ruling = Pick<TimelineEvent, "event_id" | "type" | "timestamp" | "ref"> & {
  summary: string;
  count: number;
  rationale?: string;
  replaced_by?: string;
  outcome?: Outcome;
};

const rulingsIn = (events: unknown[]) => events as Ruling[];

const EVERY_RULE = 10_000;
const OLDER_DECISIONS = 15;

export function Rules({ project }: OfProject) {
  const query = useApi("events", { project: [project], type: ["rule"], limit: EVERY_RULE });
  return (
    <Section title="Rules" query={query} none="No standing instruction was found in your prompts.">
      {(events) =>
        rulingsIn(events)
          .filter((rule) => !rule.replaced_by)
          .toSorted((a, b) => b.count - a.count)
          .map((rule) => <RulingItem key={rule.event_id} ruling={rule} />)
      }
    </Section>
  );
}

export function Decisions({ project }: OfProject) {
  const limit = Number(useAddress().limit) || FIRST_ITEMS;
  // Git reads the history of each decision's files, so only those that show are asked for, and one to tell of more.
  const query = useApi("decisions", { project: [project], limit: limit + 1 }, { keep: true });
  const older = (query.isPlaceholderData || (query.data?.length ?? 0) > limit) && (
    <button
      type="button"
      className="link"
      onClick={() => change({ limit: `${limit + OLDER_DECISIONS}` }, { replace: true })}
    >
      Show older
    </button>
  );
  return (
    <Section title="Decisions" query={query} none="No decision was found." footer={older} isWhole>
      {(events) =>
        rulingsIn(events)
          .slice(0, limit)
          .map((decision, _, all) => (
            <RulingItem
              key={decision.event_id}
              ruling={decision}
              successor={all.find(({ event_id }) => event_id === decision.replaced_by)}
            />
          ))
      }
    </Section>
  );
}

function RulingItem({ ruling, successor }: { ruling: Ruling; successor?: Ruling }) {
  const { summary, rationale, ref, timestamp, count, outcome, replaced_by } = ruling;
  return (
    <Item
      to={addressOfQuote(ref, summary)}
      text={plainProse(summary)}
      note={rationale && plainProse(rationale)}
    >
      {day(timestamp)}
      {count > 1 && `said ${count} times`}
      {replaced_by && <Badge tone="warn">replaced</Badge>}
      {successor && <Link to={addressOfQuote(successor.ref, successor.summary)}>See what replaced it</Link>}
      {outcome && <OutcomeLine {...outcome} />}
      {!isStatic && <Strike {...ruling} />}
    </Item>
  );
}

/** A strike cannot be taken back, so it asks first. */
function Strike({ event_id, type, summary }: Ruling) {
  const [isAsking, setAsking] = useState(false);
  const strike = useWrite("strike");
  return (
    <span className="strike">
      <button
        type="button"
        className="link"
        aria-label={isAsking ? undefined : `Strike “${summary}”`}
        onClick={() => setAsking(!isAsking)}
      >
        {isAsking ? "Keep it" : "Strike"}
      </button>
      {isAsking && (
        <button
          type="button"
          className="button"
          disabled={strike.isPending}
          onClick={() => strike.mutate({ strike: event_id })}
        >
          Strike this {type} for good
        </button>
      )}
      {strike.error && (
        <span role="alert" className="problem">
          {strike.error.message}
        </span>
      )}
    </span>
  );
}
