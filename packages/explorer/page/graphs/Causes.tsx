import type { WhyEntry, WhyResult } from "@backtrail/memory";
import { Search, Waypoints } from "lucide-react";
import { useApi } from "../api/queries";
import { change, joinList, Link, splitList, useAddress } from "../app/address";
import { counted, day, grouped } from "../kit/format";
import { Badge, Details, ProjectLabel } from "../kit/labels";
import { OutcomeBadge, shortHash } from "../kit/outcome";
import { ProjectSelect } from "../kit/ProjectSelect";
import { NoHistory } from "../kit/sessions";
import { Empty, Loaded } from "../kit/states";
import { Neighbourhood } from "./Neighbourhood";
import { Story } from "./Story";
import { FIRST_BUILD } from "./waiting";

const FIRST_ENTRIES = 20;
/** Git is asked about each entry, so a long history comes in pieces. */
const MORE_ENTRIES = 100;

export function Causes({ of }: { of?: string }) {
  const { fp } = useAddress();
  const project = fp ? splitList(fp) : undefined;
  return (
    <>
      <search>
        <label className="field">
          <Search />
          <input
            key={of}
            type="search"
            aria-label="A file, line, folder, commit, pull request or ref"
            placeholder="A file, file:120, folder, commit, #482 or ref, then Enter"
            defaultValue={of}
            onKeyDown={({ key, currentTarget }) =>
              key === "Enter" &&
              change({ of: currentTarget.value.trim(), entry: undefined, limit: undefined })
            }
          />
        </label>
        <ProjectSelect />
      </search>
      {of ? <Why key={`${of} ${fp}`} of={of} project={project} /> : <LatestWork project={project} />}
    </>
  );
}

function LatestWork({ project }: { project?: string[] }) {
  return (
    <Loaded note={FIRST_BUILD} query={useApi("graph/search", { project })}>
      {({ projects }) => {
        const latest = projects
          .flatMap(({ observations }) => observations)
          .sort((a, b) => b.timestamp.localeCompare(a.timestamp));
        if (latest.length === 0) return <NoHistory />;
        return (
          <>
            <h2 className="caption">Or start from recent work</h2>
            {latest.map(({ id, title, type, project, timestamp, filesModified }) => (
              <Link key={id} to={{ view: "causes", of: id }} className="row session-row" data-item>
                <strong className="one-line">{title}</strong>
                <Details>
                  <ProjectLabel name={project} />
                  {day(timestamp)}
                  <Badge>{type}</Badge>
                  {filesModified.slice(0, 3).join(", ")}
                </Details>
              </Link>
            ))}
          </>
        );
      }}
    </Loaded>
  );
}

function Why({ of, project }: { of: string; project?: string[] }) {
  const limit = Number(useAddress().limit) || FIRST_ENTRIES;
  const why = useApi("why", { of, project, limit }, { keep: true });
  return (
    <div aria-busy={why.isPlaceholderData}>
      <Loaded note={FIRST_BUILD} query={why} reset={{ fp: undefined, limit: undefined }}>
        {(found) => (found.paths.length > 1 ? <Choices {...found} /> : <Answer {...found} limit={limit} />)}
      </Loaded>
    </div>
  );
}

function Choices({ target, kind, paths }: WhyResult) {
  // What follows the file's name, such as `:120`.
  const lines = kind === "line" ? /(?::|#L)[^/\\]*$/.exec(target)?.[0] : undefined;
  const isShared = (name: string, id: string) =>
    paths.some(({ project, projectId }) => project === name && projectId !== id);
  return (
    <>
      <h2 className="subject">
        {counted(paths.length, kind === "folder" ? "folder" : "file")} fit “{target}”. Which do you mean?
      </h2>
      {paths
        .toSorted((a, b) => b.changes - a.changes)
        .map(({ project, projectId, path, changes }) => (
          <Link
            key={`${projectId} ${path}`}
            to={{
              view: "causes",
              of: path + (lines ?? ""),
              fp: joinList([isShared(project, projectId) ? projectId : project]),
            }}
            className="row session-row"
            data-item
          >
            <strong className="path">{path}</strong>
            <Details>
              <ProjectLabel name={project} />
              {isShared(project, projectId) && projectId}
              {counted(changes, "change")}
            </Details>
          </Link>
        ))}
    </>
  );
}

const isChange = ({ relation }: WhyEntry) => relation !== "read" && relation !== "mention";

function Answer({
  target,
  kind,
  paths,
  line,
  commit,
  notice,
  total,
  entries,
  limit,
}: WhyResult & { limit: number }) {
  const address = useAddress();
  const [place] = paths;
  if (entries.length === 0) {
    return (
      <Empty icon={Waypoints} title="No session is known to be behind this">
        {notice ?? `History holds no work on ${target}${address.fp ? " in this project" : ""}.`}
      </Empty>
    );
  }
  const changes = entries.filter(isChange);
  const listed = changes.length > 0 ? changes : entries;
  // A line has a notice when no session wrote it, and another turn's request would then pass for its reason.
  const isAboutOthers = kind === "line" && notice !== null;
  const told =
    listed.find(({ observation }) => observation.id === address.entry) ??
    (isAboutOthers ? undefined : listed[0]);
  const rest = changes.length > 0 ? total - changes.length : 0;
  const heading =
    changes.length === 0
      ? "No change is known. These turns read or named it"
      : `${rest > 0 ? `${grouped(changes.length)} of ` : ""}${counted(changes.length + Math.max(rest, 0), "change")}`;
  return (
    <>
      <header>
        {(place || commit) && (
          <h2 className="subject">
            {place?.path ?? `${shortHash(commit?.sha ?? "")} ${commit?.subject}`}{" "}
            {place && <ProjectLabel name={place.project} />}
          </h2>
        )}
        {line && (
          <p className="lead">
            {line.last ? `Lines ${line.number} to ${line.last}, from` : `Line ${line.number}:`}{" "}
            <code>{line.text.trim()}</code>
          </p>
        )}
        {notice && <p className="lead">{notice}</p>}
      </header>
      <div className="causes">
        {told && <Story key={told.observation.id} entry={told} asked={isAboutOthers ? null : commit} />}
        {told && <Neighbourhood of={told.observation.id} />}
        {(listed.length > 1 || rest > 0 || !told) && (
          <section className="changes">
            <h2 className="caption">{heading}</h2>
            {listed.map((entry) => (
              <EntryRow key={entry.observation.id} entry={entry} isTold={entry === told} />
            ))}
            {rest > 0 && (
              <button
                type="button"
                className="button more"
                onClick={() => change({ limit: `${limit + MORE_ENTRIES}` }, { replace: true })}
              >
                {rest > MORE_ENTRIES ? `Show ${MORE_ENTRIES} more` : `Show all ${grouped(total)}`}
              </button>
            )}
          </section>
        )}
      </div>
    </>
  );
}

function EntryRow({ entry: { observation, outcome }, isTold }: { entry: WhyEntry; isTold: boolean }) {
  const { id, title, timestamp, type, sessionTitle } = observation;
  return (
    <Link to={{ ...useAddress(), entry: id }} className="row session-row" aria-current={isTold} data-item>
      <strong className="one-line">{title}</strong>
      <Details>
        {day(timestamp)}
        <Badge>{type}</Badge>
        {outcome && <OutcomeBadge {...outcome} />}
        {sessionTitle}
      </Details>
    </Link>
  );
}
