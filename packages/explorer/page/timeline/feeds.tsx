import type { SessionInfo, TimelineEvent } from "@backtrail/memory";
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
import { type Address, addressOf, addressOfQuote, change, Link, splitList } from "../app/address";
import { clock, longDay, words } from "../kit/format";
import { ProjectLabel } from "../kit/labels";
import { commitLine } from "../kit/outcome";
import { NO_PERIOD, periodIn, spanIn } from "../kit/period";
import { useRows } from "../kit/rows";
import { NoHistory, SessionRow } from "../kit/sessions";
import { Empty, Loaded } from "../kit/states";
import { plainProse } from "../search/snippet";
import { activeSpans, type TimeSpan } from "./lanes";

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

const NO_FILTERS: Address = { ...NO_PERIOD, fp: undefined, ft: undefined, limit: undefined };

function filtersOf(address: Address) {
  return {
    limit: Math.floor(Number(address.limit)) || PAGE,
    ...(address.fp && { project: splitList(address.fp) }),
    ...periodIn(address),
  };
}

export function EventFeed({ address }: { address: Address }) {
  const filters = { ...filtersOf(address), ...(address.ft && { type: splitList(address.ft) }) };
  const query = useApi("events", filters, { keep: true });
  return (
    <Loaded query={query} reset={NO_FILTERS}>
      {(events) => (
        <Feed
          items={events}
          isLoading={query.isPlaceholderData}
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

/** When a session last worked in a period. It may have gone on long after. */
function lastWorkIn(session: SessionInfo, period: TimeSpan): number {
  const last = activeSpans(session, period).at(-1)?.end ?? Date.parse(session.lastMessageAt);
  return Math.min(last, period.end - 1);
}

export function SessionFeed({ address }: { address: Address }) {
  const period = spanIn(address);
  const query = useApi("sessions", filtersOf(address), { keep: true });
  return (
    <Loaded query={query} reset={NO_FILTERS}>
      {(sessions) => (
        <Feed
          items={sessions
            .map((session) => ({ session, time: lastWorkIn(session, period) }))
            .sort((a, b) => (b.time || 0) - (a.time || 0))}
          isLoading={query.isPlaceholderData}
          address={address}
          keyOf={({ session }) => session.provider + session.sessionId}
          timeOf={({ time }) => time}
        >
          {({ session, time }) => <SessionRow session={session} time={() => clock(time)} />}
        </Feed>
      )}
    </Loaded>
  );
}

interface FeedProps<Item> {
  items: Item[];
  /** The items are still those of the last address. */
  isLoading: boolean;
  address: Address;
  keyOf(item: Item): string;
  timeOf(item: Item): string | number | undefined;
  children(item: Item): ReactNode;
}

function Feed<Item>({ items, isLoading, address, keyOf, timeOf, children }: FeedProps<Item>) {
  const getItemKey = (index: number) => keyOf(items[index] as Item);
  const { virtualizer, rows, listProps } = useRows({
    count: items.length,
    height: 36,
    overscan: 12,
    getItemKey,
  });
  const { limit } = filtersOf(address);
  return (
    <>
      <div {...listProps} aria-busy={isLoading}>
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
      {items.length === 0 && <Nothing address={address} />}
      {/* While older items load, the button must keep its focus. */}
      {items.length >= (isLoading ? Math.min(limit, PAGE) : limit) && (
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

function Nothing({ address }: { address: Address }) {
  const { since, before } = periodIn(address);
  if (since || before || address.fp || address.ft) {
    return (
      <Empty icon={CalendarOff} title="Nothing matches">
        <button type="button" className="link" onClick={() => change(NO_FILTERS)}>
          Clear filters
        </button>
      </Empty>
    );
  }
  return address.view === "sessions" ? (
    <NoHistory />
  ) : (
    <Empty icon={CalendarOff} title="Nothing here yet">
      Edits, commands, commits and notes appear here as they happen.
    </Empty>
  );
}

function EventRow({
  event: { type, summary = "", project, timestamp, ref, salience },
}: {
  event: TimelineEvent;
}) {
  const Icon = ICONS.find(([pattern]) => pattern.test(type))?.[1] ?? NotebookPen;
  const isRuling = type === "decision" || type === "rule";
  const text = type === "git_commit" ? commitLine(summary) : isRuling ? plainProse(summary) : summary;
  return (
    <Link
      to={isRuling ? addressOfQuote(ref, summary) : addressOf(ref)}
      className="row event-row"
      title={words(type)}
      data-item
      data-salient={type === "git_commit" || salience > 0.5}
    >
      <time className="quiet">{clock(timestamp)}</time>
      <Icon />
      <span className="one-line">{text.slice(0, 300) || words(type)}</span>
      <span className="quiet one-line">{project && <ProjectLabel name={project} />}</span>
    </Link>
  );
}
