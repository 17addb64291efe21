import { parseCommitSummary } from "@backtrail/schema";
import { useApi } from "../api/queries";
import { addressOf, joinList, Link } from "../app/address";
import { day } from "../kit/format";
import { shortHash } from "../kit/outcome";
import { Item, type OfProject, Section } from "./Section";

const RECENT = 20;

function useEvents(project: string, type: string) {
  const fp = joinList([project]);
  return {
    query: useApi("events", { project: [project], type: [type], limit: RECENT }),
    footer: (
      <Link to={{ view: "chronological", fp, ft: type }} className="link">
        See all in the timeline
      </Link>
    ),
  };
}

function WhyLink({ of, project }: OfProject & { of: string }) {
  return (
    <Link to={{ view: "causes", of, fp: joinList([project]) }} aria-label={`Why ${of}`}>
      Why
    </Link>
  );
}

export function Commits({ project }: OfProject) {
  return (
    <Section title="Recent commits" none="No commit is known." {...useEvents(project, "git_commit")}>
      {(events) =>
        events.map(({ event_id, summary = "", commit_hash: hash, timestamp, ref }) => (
          <Item key={event_id} to={addressOf(ref)} text={parseCommitSummary(summary).subject || "Commit"}>
            {typeof hash === "string" && <code>{shortHash(hash)}</code>}
            {day(timestamp)}
            {typeof hash === "string" && <WhyLink of={shortHash(hash)} project={project} />}
          </Item>
        ))
      }
    </Section>
  );
}

export function PullRequests({ project }: OfProject) {
  return (
    <Section
      title="Recent pull requests"
      none="No pull request is known."
      {...useEvents(project, "pull_request")}
    >
      {(events) =>
        [...Map.groupBy(events, (each) => each.pr_number ?? each.url ?? each.event_id).values()].map(
          (steps) => {
            const [{ event_id, pr_number: number, summary, ref }] = steps as [(typeof steps)[number]];
            const title = steps.map((step) => step.title).find((each) => typeof each === "string");
            return (
              <Item key={event_id} to={addressOf(ref)} text={title ?? summary}>
                {typeof number === "number" && `#${number}`}
                {steps.toReversed().map((step) => `${step.pr_action} on ${day(step.timestamp)}`)}
                {typeof number === "number" && <WhyLink of={`#${number}`} project={project} />}
              </Item>
            );
          },
        )
      }
    </Section>
  );
}
