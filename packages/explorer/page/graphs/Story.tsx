import type { WhyEntry, WhyResult } from "@backtrail/memory";
import type { ReactNode } from "react";
import { type Address, addressOf, addressOfQuote, joinList, Link } from "../app/address";
import { counted, day, dayAndClock } from "../kit/format";
import { Badge, Details, ProjectLabel } from "../kit/labels";
import { OutcomeLine, shortHash } from "../kit/outcome";
import { plainProse } from "../search/snippet";

const MOST_FILES = 4;

/**
 * One change in the order in which it came about. A step of which nothing is known is left out.
 *
 * @param asked - The commit that the question is about.
 */
export function Story({ entry, asked }: { entry: WhyEntry; asked: WhyResult["commit"] }) {
  const { observation, evidence, request, decisions, commits, outcome } = entry;
  const { title, prompt, ref, filesModified: files, supersededBy: later } = observation;
  // A squash merge, or a commit made by hand, is known to git alone.
  const held =
    asked ?? (outcome?.commit && commits.length === 0 ? { sha: outcome.commit, subject: "" } : null);
  const isMade = commits.some(({ sha }) => held?.sha.startsWith(sha));
  return (
    <article className="story" aria-label="The story of the change">
      <Details>
        <ProjectLabel name={observation.project} />
        {dayAndClock(observation.timestamp)}
        {observation.sessionTitle}
        {observation.abandoned && <Badge tone="warn">rewound</Badge>}
      </Details>
      <ol>
        {(request || prompt) && (
          <Step name="Request">
            <Quote text={request?.prompt ?? prompt} to={addressOf(request?.ref ?? ref)} />
            {request && prompt && <p className="quiet clamped">Then: {plainProse(prompt)}</p>}
          </Step>
        )}
        {decisions.length > 0 && (
          <Step name="Decision">
            {decisions.map(({ summary, rationale, ref }) => (
              <div key={ref + summary}>
                <Quote text={summary} to={addressOfQuote(ref, summary)} />
                {rationale && <p className="quiet clamped">Reason: {plainProse(rationale)}</p>}
              </div>
            ))}
          </Step>
        )}
        <Step name={files.length > 0 ? "Change" : "Work"}>
          <Quote text={title} to={addressOf(entry.editRef ?? ref)} />
          {evidence && <p className="quiet">{evidence}</p>}
          {files.length > 0 && (
            <Details>
              {files.slice(0, MOST_FILES).map((file) => (
                <Link
                  key={file}
                  className="one-line"
                  title={file}
                  to={{ view: "causes", of: file, fp: joinList([observation.project]) }}
                >
                  {file}
                </Link>
              ))}
              {files.length > MOST_FILES && `and ${counted(files.length - MOST_FILES, "more file")}`}
            </Details>
          )}
        </Step>
        {(commits.length > 0 || held) && (
          <Step name="Commit">
            {commits.map(({ sha, subject, ref }) => (
              <Link key={sha} to={addressOf(ref)} className="said">
                <code>{shortHash(sha)}</code> {subject}
              </Link>
            ))}
            {held && !isMade && (
              <p>
                Part of <code>{shortHash(held.sha)}</code> {held.subject}
              </p>
            )}
          </Step>
        )}
        {(outcome || later) && (
          <Step name="Outcome">
            {outcome && (
              <p>
                <OutcomeLine {...outcome} />
              </p>
            )}
            {later && (
              <p>
                <Badge tone="warn">superseded</Badge> on {day(later.timestamp)} by{" "}
                <Link to={addressOfQuote(later.ref, later.title)}>{later.title}</Link>
              </p>
            )}
          </Step>
        )}
      </ol>
    </article>
  );
}

function Step({ name, children }: { name: string; children: ReactNode }) {
  return (
    <li>
      <h3 className="caption">{name}</h3>
      {children}
    </li>
  );
}

function Quote({ text, to }: { text: string; to: Address }) {
  return (
    <Link to={to} className="said clamped" data-item>
      {plainProse(text)}
    </Link>
  );
}
