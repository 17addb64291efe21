import type { TimelineEvent } from "@backtrail/memory";
import {
  Bot,
  CalendarOff,
  FilePen,
  Flag,
  GitCommitHorizontal,
  Globe,
  type LucideIcon,
  NotebookPen,
  Terminal,
} from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "../api/queries";
import { type Address, addressOf, change, Link, splitList } from "../app/address";
import { clock, day, longDay, words } from "../kit/format";
import { ProjectLabel } from "../kit/labels";
import { useRows } from "../kit/rows";
import { NoHistory, SessionRow } from "../kit/sessions";
import { Empty, Loaded } from "../kit/states";

const PAGE = 200;

export const EVENT_GROUPS = [
  ["", "All events"],
  ["git", "Commits and pushes"],
  ["tool_file_edit", "Edits"],
  ["tool_bash", "Commands"],
  ["research", "Research"],
  ["session_wrapup,investigation", "Notes"],
] as const;

const ICONS: [RegExp, LucideIcon][] = [
  [/^git_/, GitCommitHorizontal],
  [/^tool_file/, FilePen],
  [/^tool_/, Terminal],
  [/^research_|^search_/, Globe],
  [/^milestone_agent/, Bot],
  [/^milestone_|^derived_/, Flag],
];

function filtersOf({ fp, limit, on }: Address) {
  const start = new Date(`${on}T00:00`);
  const end = new Date(start).setDate(start.getDate() + 1);
  return {
    limit: Math.floor(Number(limit)) || PAGE,
    ...(fp && { project: splitList(fp) }),
    ...(!Number.isNaN(end) && { since: start.toISOString(), before: new Date(end).toISOString() }),
  };
}

export function EventFeed({ address }: { address: Address }) {
  const filters = { ...filtersOf(address), ...(address.ft && { type: splitList(address.ft) }) };
  return (
    <Loaded query={useApi("events", filters, { keep: true })}>
      {(events) => (
        <Feed
          items={events}
          address={address}
          keyOf={(event) => event.event_id}
          timeOf={(event) => event.timestamp}
        >
          {(event) => <EventRow event={event} />}
        </Feed>
      )}
    </Loaded>
  );
}

export function SessionFeed({ address }: { address: Address }) {
  return (
    <Loaded query={useApi("sessions", filtersOf(address), { keep: true })}>
      {(sessions) => (
        <Feed
          items={sessions.toSorted((a, b) => b.lastMessageAt.localeCompare(a.lastMessageAt))}
          address={address}
          keyOf={(session) => session.provider + session.sessionId}
          timeOf={(session) => session.lastMessageAt}
        >
          {(session) => <SessionRow session={session} time={clock} />}
        </Feed>
      )}
    </Loaded>
  );
}

interface FeedProps<Item> {
  items: Item[];
  address: Address;
  keyOf(item: Item): string;
  timeOf(item: Item): string | undefined;
  children(item: Item): ReactNode;
}

function Feed<Item>({ items, address, keyOf, timeOf, children }: FeedProps<Item>) {
  const getItemKey = (index: number) => keyOf(items[index] as Item);
  const { virtualizer, rows, listProps } = useRows({
    count: items.length,
    height: 36,
    overscan: 12,
    getItemKey,
  });
  const { limit, since } = filtersOf(address);
  return (
    <>
      {since && (
        <p className="quiet">
          Only what was active on {day(since)}.{" "}
          <button type="button" className="link" onClick={() => change({ on: undefined })}>
            Show all days
          </button>
        </p>
      )}
      <div {...listProps}>
        {rows.map(({ index, key }) => {
          const [item, above] = [items[index] as Item, items[index - 1]];
          const heading = longDay(timeOf(item));
          return (
            <div key={key} data-index={index} ref={virtualizer.measureElement} className="feed-item">
              {(!above || longDay(timeOf(above)) !== heading) && (
                <h2 className="caption">{heading || "Undated"}</h2>
              )}
              {children(item)}
            </div>
          );
        })}
      </div>
      {items.length === 0 &&
        (address.view === "sessions" && !address.fp && !since ? (
          <NoHistory />
        ) : (
          <Empty icon={CalendarOff} title="Nothing here yet">
            Edits, commands, commits and notes appear here as they happen.
          </Empty>
        ))}
      {items.length >= limit && (
        <button
          type="button"
          className="button more"
          onClick={() => change({ limit: `${limit + PAGE * 2}` }, { replace: true })}
        >
          Show older
        </button>
      )}
    </>
  );
}

function EventRow({ event: { type, summary, project, timestamp, ref, salience } }: { event: TimelineEvent }) {
  const Icon = ICONS.find(([pattern]) => pattern.test(type))?.[1] ?? NotebookPen;
  return (
    <Link
      to={addressOf(ref)}
      className="row event-row"
      title={words(type)}
      data-item
      data-salient={type === "git_commit" || salience > 0.5}
    >
      <time className="quiet">{clock(timestamp)}</time>
      <Icon />
      <span className="one-line">
        {summary?.slice(0, 300).replace(/^\[\w+\] (?=Commit)/, "") || words(type)}
      </span>
      <span className="quiet one-line">{project && <ProjectLabel name={project} />}</span>
    </Link>
  );
}
