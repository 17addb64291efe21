import type { Core } from "../core/core.js";
import type { TaskOptions } from "../core/options/task.js";
import {
  focusOptions,
  type InvestigateOptions,
  investigateOptions,
  wrapupOptions,
} from "../features/focus/options.js";
import { investigateText, wrapupText } from "../features/focus/text.js";
import { listEvents } from "../read/events/list.js";
import { type EventsOptions, eventsOptions } from "../read/events/options.js";
import { eventsText } from "../read/events/text.js";
import { archiveOptions, tagOptions } from "../read/sessions/options.js";
import { marksText } from "../read/sessions/text.js";
import { operation, viewing } from "./operation.js";

const ownCommits = async (core: Core, task: TaskOptions) =>
  (await import("../features/import/own-commits.js")).tryOwnCommits(core, task);

export const track = {
  /** Where work on a project stopped, and what is still open. The project is a name, an id or an alias, and by default that of `cwd`. */
  focus: operation(async () => (await import("../features/focus/focus.js")).focus, {
    effect: "reads",
    summary: "Show where work stopped, and what is still open",
    examples: ["focus", "focus shop-api --before 2026-03-07", 'focus --all --since "last week"'],
    operands: [{ name: "project", isOptional: true, mayBeBlank: true }],
    options: focusOptions,
    afterRefresh: async (core, task, { all }) => (all ? ownCommits(core, task) : undefined),
    text: ({ text }) => text,
    framed: "text",
    mayRunEarly: () => true,
    found(result) {
      if ("live" in result) return result.live.length + result.projects.length;
      const { stopped, wrapup, rules, decisions, commits, research, openInvestigations } = result;
      return [stopped ?? [], wrapup ?? [], rules, decisions, commits, research, openInvestigations].flat()
        .length;
    },
    isCounted: true,
  }),
  events: operation(
    async () => async (core: Core, options: EventsOptions & { follow?: boolean }) => {
      if (options.follow) return (await import("../read/events/follow.js")).followEvents(core, options);
      const events = await viewing(listEvents)(core, options);
      if (!events.some(({ type, count }) => type === "decision" && count)) return events;
      return (await import("../read/digests/decisions.js")).withWork(core, events, options);
    },
    {
      effect: "reads",
      summary: "List decisions, rules, commits, edits, research, milestones and notes, newest first",
      examples: [
        'events --type git_commit --since "last week"',
        "events --type decision,rule",
        "events --project shop-api --follow",
      ],
      options: eventsOptions,
      afterRefresh: ownCommits,
      mayRunEarly: ({ follow }) => !follow,
      text: (events, display, options) => (Array.isArray(events) ? eventsText(events, display, options) : ""),
      found: (events) => (Array.isArray(events) ? events.length : 0),
      isCounted: true,
    },
  ),
  /** A session's digest. With a `summary`, it also records a wrap-up. */
  wrapup: operation(async () => (await import("../features/focus/wrapup.js")).wrapup, {
    effect: "reads",
    summary: "Show a session's digest, and record what it decided and left open",
    examples: [
      "wrapup",
      'wrapup --summary "Totals are rounded once" --decision "Keep cents: floats drift" --unresolved "Refunds"',
    ],
    options: wrapupOptions,
    text: wrapupText,
  }),
  /**
   * Recalls diagnoses of similar symptoms. With `cause`, `mechanism` and `disproof`, which go together, it logs a
   * hypothesis, and with `resolve` and `outcome` it closes one.
   */
  investigate: operation(
    async () => async (core: Core, symptom: string | undefined, options: InvestigateOptions) =>
      (await import("../features/focus/investigate.js")).investigate(
        core,
        (await import("./searching.js")).quietSearch(core.workspace),
        symptom,
        options,
      ),
    {
      effect: "reads",
      summary: "Recall similar diagnoses, log a hypothesis, or record its outcome",
      examples: [
        'investigate "totals are off by a cent"',
        'investigate "totals are off by a cent" --cause "lines are rounded" --mechanism "errors add up" --disproof "one line is off too"',
        'investigate --resolve evt-k3v9 --outcome confirmed --evidence "rounding once mends it"',
      ],
      operands: [{ name: "symptom", kind: "words", isOptional: true, mayBeBlank: true }],
      options: investigateOptions,
      text: investigateText,
    },
  ),
  /** Adds tags to a session, or with `remove` takes them off. */
  tag: operation(async () => (await import("../read/sessions/marks.js")).tag, {
    effect: "extends",
    summary: "Put tags on a session",
    examples: ["tag 8d3329c4 billing keep", "sessions --tag billing"],
    operands: [{ name: "session" }, { name: "tags", kind: "list" }],
    options: tagOptions,
    text: marksText,
  }),
  /** Marks a session as archived until it is resumed, or with `undo` takes the mark off. Nothing is hidden or deleted. */
  archive: operation(async () => (await import("../read/sessions/marks.js")).archive, {
    effect: "extends",
    summary: "Mark a session as archived. It stays searchable",
    examples: ["archive 8d3329c4", "sessions --state active,completed"],
    operands: [{ name: "session" }],
    options: archiveOptions,
    text: marksText,
  }),
};
