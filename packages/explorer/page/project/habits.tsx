import type { Fix } from "@backtrail/memory";
import { useApi } from "../api/queries";
import { addressOf, Link } from "../app/address";
import { counted, day } from "../kit/format";
import { Badge } from "../kit/labels";
import { OutcomeBadge } from "../kit/outcome";
import { Item, type OfProject, Section } from "./Section";

export function Failures({ project }: OfProject) {
  const query = useApi("fix", { project: [project] });
  return (
    <Section title="Recurring failures" query={query} none="No failure has shown in more than one session.">
      {({ fixes }) =>
        fixes.map((fix) => (
          <Item
            key={fix.failure.error}
            to={addressOf(fix.failure.ref)}
            text={<code>{fix.failure.error}</code>}
            note={fix.status === "fixed" && <Remedy {...fix} />}
          >
            {counted(fix.recurrence?.sessions ?? 1, "session")}
            {fix.recurrence?.last && `last on ${day(fix.recurrence.last)}`}
            {fix.status === "fixed" ? fix.outcome && <OutcomeBadge {...fix.outcome} /> : "no fix is known"}
          </Item>
        ))
      }
    </Section>
  );
}

function Remedy({ commands, changes }: Fix) {
  const run = commands.at(-1);
  const ref = (run ?? changes.at(-1))?.ref;
  return (
    ref && (
      <>
        Once fixed by {run ? "running" : "changing"}{" "}
        <Link to={addressOf(ref)}>{run?.command ?? changes.map(({ path }) => path).join(", ")}</Link>
      </>
    )
  );
}

export function Routines({ project }: OfProject) {
  return (
    <Section
      title="Routine commands"
      query={useApi("maneuvers", { project })}
      none="No command that tests, builds or deploys it has succeeded yet."
    >
      {({ routines, signals }) => {
        // The most usual command of each kind comes before any kind's second.
        const rank = (routine: (typeof routines)[number]) =>
          routines.filter(({ kind }) => kind === routine.kind).indexOf(routine);
        const maneuvers = signals.flatMap(({ signal, commands, projects }) =>
          commands.map((run) => ({
            ...run,
            command: run.calls.join("; ") || run.command,
            kind: signal,
            sessions: projects.find((each) => each.project === run.project)?.sessions,
          })),
        );
        return [...routines.toSorted((a, b) => rank(a) - rank(b)), ...maneuvers].map(
          ({ command, directory, kind, sessions, timestamp, ref }) => (
            <Item key={kind + command + directory} to={addressOf(ref)} text={<code>{command}</code>}>
              <Badge>{kind}</Badge>
              {sessions && counted(sessions, "session")}
              {timestamp && `last on ${day(timestamp)}`}
              {directory && !directory.endsWith(`/${project}`) && `in ${directory}`}
            </Item>
          ),
        );
      }}
    </Section>
  );
}
