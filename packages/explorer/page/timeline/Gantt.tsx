import type { SessionInfo } from "@backtrail/memory";
import { scaleTime } from "d3-scale";
import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import { CalendarOff, ChevronLeft, ChevronRight, ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useApi } from "../api/queries";
import { type Address, change, Link, splitList } from "../app/address";
import { clock, counted, dayAndClock, duration, titleOf } from "../kit/format";
import { colourOf, ProjectLabel } from "../kit/labels";
import { PeriodSelect } from "../kit/PeriodSelect";
import { NO_PERIOD, spanIn } from "../kit/period";
import { Empty, Loaded } from "../kit/states";
import { useWidth } from "../kit/width";
import { activeSpans, packRows, type TimeSpan } from "./lanes";

const STEP = 60_000;
const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const LENGTHS = { least: 600_000, most: 3650 * DAY };
const MOST_SESSIONS = 3000;
/** Up to this many bars, each has room for its title. */
const MOST_LABELLED = 80;
const LEAST_WIDTH = 4;
const ROW_HEIGHT = 24;
const PERIODS = [
  ["1", "Last day"],
  ["", "Last week"],
  ["30", "Last month"],
  ["90", "Last quarter"],
  ["365", "Last year"],
] as const;

function periodOf(address: Address, latest: number): TimeSpan {
  const { days, zoom: level } = address;
  const length = Math.min((Number(days) > 0 ? Number(days) : level === "detail" ? 1 : 7) * DAY, LENGTHS.most);
  // Whole hours, so that a session in progress does not move the chart with every message.
  const afterLatest = Math.ceil((latest + length / 20) / HOUR) * HOUR;
  const chosen = spanIn(address);
  // An age such as `7d` starts later at every render, which would ask the server again each time.
  const start = Math.floor(chosen.start / STEP) * STEP;
  const end = Number.isFinite(chosen.end)
    ? Math.ceil(chosen.end / STEP) * STEP
    : Math.max(afterLatest, start + HOUR);
  return { start: Number.isFinite(start) && start < end ? start : end - length * 1.05, end };
}

function show({ start, end }: TimeSpan): void {
  const half = Math.min(Math.max(end - start, LENGTHS.least), LENGTHS.most) / 2;
  const [from, to] = [-half, half].map(
    (offset) => `${new Date((start + end) / 2 + offset).toISOString().slice(0, 16)}Z`,
  );
  change({ ...NO_PERIOD, from, to }, { replace: true });
}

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
        <PeriodSelect address={address} name="days" presets={PERIODS} />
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
  const spans = sessions.flatMap((session) => {
    const active = activeSpans(session, period);
    const [first, last] = [active[0], active.at(-1)];
    return first && last ? [{ session, active, start: first.start, end: last.end }] : [];
  });
  const lanes = [...Map.groupBy(spans, ({ session }) => session.project)].sort(([a], [b]) =>
    a.localeCompare(b),
  );
  const ticks = scale.ticks(Math.max(width / 110, 2)).filter((tick) => scale(tick) < width - 56);
  const format = scale.tickFormat();
  const room = spans.length <= MOST_LABELLED ? Math.min(220, width / 2.4) : 0;

  /** In pixels, with the room that its title takes on one side. */
  function barOf({ session, active, ...time }: (typeof spans)[number]) {
    const left = scale(time.start);
    const size = Math.max(scale(time.end) - left, LEAST_WIDTH);
    const stretches = active.map(({ start, end }) => {
      const width = Math.max(scale(end) - scale(start), LEAST_WIDTH);
      return { start, style: { left: Math.min(scale(start) - left, size - width), width } };
    });
    const worked = active.reduce((sum, { start, end }) => sum + end - start, 0);
    const outside = size > 140 ? 0 : Math.min(room, titleOf(session).length * 6.5 + 12);
    const isBefore = outside > 0 && left + size + outside > width;
    const start = isBefore ? left - outside : left;
    return {
      session,
      time,
      worked,
      stretches,
      size,
      outside,
      isBefore,
      start,
      end: start + size + outside + 2,
    };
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
              {placed.map(({ session, time, worked, stretches, row, start, size, outside, isBefore }) => (
                <Link
                  key={session.provider + session.sessionId}
                  to={{ transcript: session.sessionId }}
                  style={{ top: row * ROW_HEIGHT, left: start, width: size + outside }}
                  title={`${titleOf(session)}\n${dayAndClock(time.start)}, active for ${duration(worked)}`}
                  data-item
                  data-label={size > 140 ? "inside" : isBefore ? "before" : "after"}
                >
                  <b style={{ width: size }}>
                    {stretches.map(({ start, style }) => (
                      <i key={start} style={style} />
                    ))}
                  </b>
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
          {counted(spans.length, "session")}, at most {packRows(spans.flatMap(({ active }) => active)).rows}{" "}
          at once. A thin line is a pause. Drag to move; pinch or hold Ctrl and scroll to zoom.
        </p>
      )}
    </>
  );
}
