import type { SessionInfo } from "@backtrail/memory";
import { scaleTime } from "d3-scale";
import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import { CalendarOff, ChevronLeft, ChevronRight, ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useApi } from "../api/queries";
import { type Address, change, Link, splitList } from "../app/address";
import { Select } from "../kit/controls";
import { clock, counted, dayAndClock, duration, titleOf } from "../kit/format";
import { colourOf, ProjectLabel } from "../kit/labels";
import { Empty, Loaded } from "../kit/states";
import { useWidth } from "../kit/width";
import { packRows, type TimeSpan } from "./lanes";

const DAY = 86_400_000;
const LENGTHS = { least: 600_000, most: 3650 * DAY };
const MOST_SESSIONS = 3000;
/** Up to this many bars, each has room for its title. */
const MOST_LABELLED = 80;
const ROW_HEIGHT = 24;
const PERIODS = [
  ["1", "Last day"],
  ["", "Last week"],
  ["30", "Last month"],
  ["90", "Last quarter"],
  ["365", "Last year"],
] as const;

function periodOf({ from = "", to = "", days, zoom: level }: Address, latest: number): TimeSpan {
  if (Date.parse(from) < Date.parse(to)) return { start: Date.parse(from), end: Date.parse(to) };
  const length = Math.min((Number(days) > 0 ? Number(days) : level === "detail" ? 1 : 7) * DAY, LENGTHS.most);
  // Whole hours, so that a session in progress does not move the chart with every message.
  const end = Math.ceil((latest + length / 20) / 3_600_000) * 3_600_000;
  return { start: end - length * 1.05, end };
}

function show({ start, end }: TimeSpan): void {
  const half = Math.min(Math.max(end - start, LENGTHS.least), LENGTHS.most) / 2;
  const [from, to] = [-half, half].map(
    (offset) => `${new Date((start + end) / 2 + offset).toISOString().slice(0, 16)}Z`,
  );
  change({ from, to }, { replace: true });
}

const spanOf = (session: SessionInfo) => ({
  session,
  start: Date.parse(session.timestamp),
  end: Date.parse(session.lastMessageAt),
});

/** @param latest - The time of the newest session, at which the chart ends until it is moved. */
export function Gantt({ address, latest }: { address: Address; latest: number }) {
  const period = periodOf(address, latest);
  const [dragged, setDragged] = useState<TimeSpan | null>(null);
  const chart = useRef<HTMLDivElement>(null);
  const width = useWidth(chart);
  const length = period.end - period.start;
  const [since, before] = [period.start, period.end].map((time) => new Date(time).toISOString());
  const filters = {
    since,
    before,
    limit: MOST_SESSIONS,
    ...(address.fp && { project: splitList(address.fp) }),
  };
  const sessions = useApi("sessions", filters, { keep: true });

  // Each gesture starts from the period in the address, and ends by writing a new one there.
  const onGesture = useEffectEvent(({ type, transform }: D3ZoomEvent<HTMLDivElement, unknown>) => {
    const timeAt = (x: number) => period.start + (transform.invertX(x) / width) * length;
    const moved = { start: timeAt(0), end: timeAt(width) };
    setDragged(type === "end" ? null : moved);
    if (type === "end" && (transform.k !== 1 || transform.x !== 0)) show(moved);
  });
  useEffect(() => {
    const area = select(chart.current as HTMLDivElement);
    const behaviour = zoom<HTMLDivElement, unknown>()
      // A plain wheel and a single finger scroll the page.
      .filter((event) =>
        event.type === "wheel"
          ? event.ctrlKey || event.metaKey
          : event.touches
            ? event.touches.length > 1
            : !event.button,
      )
      .clickDistance(4)
      .on("zoom end", (event) => {
        if (!event.sourceEvent) return;
        onGesture(event);
        if (event.type === "end") area.property("__zoom", zoomIdentity);
      });
    area.call(behaviour).on("dblclick.zoom", null);
    return () => void area.on(".zoom", null);
  }, []);

  const shown = dragged ?? period;
  const moves = [
    { label: "Earlier", icon: ChevronLeft, start: -0.5, end: -0.5 },
    { label: "Later", icon: ChevronRight, start: 0.5, end: 0.5 },
    { label: "Zoom out", icon: ZoomOut, start: -0.5, end: 0.5 },
    { label: "Zoom in", icon: ZoomIn, start: 0.25, end: -0.25 },
  ];
  return (
    <>
      <div className="toolbar gantt-bar">
        <p>
          {dayAndClock(shown.start)} to {dayAndClock(shown.end)}
        </p>
        <Select
          label="Period"
          value={address.from ? "Custom" : address.days}
          options={PERIODS}
          onChange={(days) => change({ days, from: undefined, to: undefined, zoom: undefined })}
        />
        {moves.map(({ label, icon: Icon, start, end }) => (
          <button
            key={label}
            type="button"
            className="icon"
            aria-label={label}
            title={label}
            onClick={() => show({ start: period.start + start * length, end: period.end + end * length })}
          >
            <Icon />
          </button>
        ))}
      </div>
      <div className="gantt" ref={chart}>
        <Loaded query={sessions}>{(found) => <Lanes sessions={found} period={shown} width={width} />}</Loaded>
      </div>
    </>
  );
}

function Lanes({ sessions, period, width }: { sessions: SessionInfo[]; period: TimeSpan; width: number }) {
  const scale = scaleTime([period.start, period.end], [0, width]);
  const spans = sessions.map(spanOf).filter(({ start, end }) => end >= period.start && start <= period.end);
  const lanes = [...Map.groupBy(spans, ({ session }) => session.project)].sort(([a], [b]) =>
    a.localeCompare(b),
  );
  const ticks = scale.ticks(Math.max(width / 110, 2)).filter((tick) => scale(tick) < width - 56);
  const format = scale.tickFormat();
  const room = spans.length <= MOST_LABELLED ? Math.min(220, width / 2.4) : 0;

  /** In pixels, with the room that its title takes on one side. */
  function barOf({ session, ...time }: (typeof spans)[number]) {
    const left = Math.max(scale(time.start), 0);
    const size = Math.max(Math.min(scale(time.end), width) - left, 6);
    const outside = size > 140 ? 0 : Math.min(room, titleOf(session).length * 6.5 + 12);
    const isBefore = outside > 0 && left + size + outside > width;
    const start = isBefore ? left - outside : left;
    return { session, time, size, outside, isBefore, start, end: start + size + outside + 2 };
  }
  return (
    <>
      {ticks.map((tick) => (
        <i key={+tick} className="tick" style={{ left: scale(tick) }} />
      ))}
      <div className="axis" aria-hidden>
        {ticks.map((tick) => (
          <span key={+tick} style={{ left: scale(tick) }}>
            {tick.getHours() + tick.getMinutes() > 0 ? clock(tick) : format(tick)}
          </span>
        ))}
      </div>
      {lanes.map(([project, own]) => {
        const { rows, placed } = packRows(own.map(barOf));
        return (
          <section key={project} className="lane" style={{ color: colourOf(project) }}>
            <h2>
              <ProjectLabel name={project} /> <small>{own.length}</small>
            </h2>
            <div style={{ height: rows * ROW_HEIGHT }}>
              {placed.map(({ session, time, row, start, size, outside, isBefore }) => (
                <Link
                  key={session.provider + session.sessionId}
                  to={{ transcript: session.sessionId }}
                  style={{ top: row * ROW_HEIGHT, left: start, width: size + outside }}
                  title={`${titleOf(session)}\n${dayAndClock(time.start)}, for ${duration(time.end - time.start)}`}
                  data-item
                  data-label={size > 140 ? "inside" : isBefore ? "before" : "after"}
                >
                  <i style={{ width: size }} />
                  <span className={outside > 0 || size > 140 ? "one-line" : "unseen"}>
                    {titleOf(session)}
                  </span>
                </Link>
              ))}
            </div>
          </section>
        );
      })}
      {spans.length === 0 ? (
        <Empty icon={CalendarOff} title="No session in this period">
          Zoom out, or choose a longer one.
        </Empty>
      ) : (
        <p className="quiet">
          {sessions.length === MOST_SESSIONS && "The latest "}
          {counted(spans.length, "session")}, at most {packRows(spans).rows} at once. Drag to move; pinch or
          hold Ctrl and scroll to zoom.
        </p>
      )}
    </>
  );
}
