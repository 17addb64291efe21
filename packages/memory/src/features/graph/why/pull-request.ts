import { existsSync } from "node:fs";
import { join } from "node:path";
import { findMerge } from "@backtrail/activity";
import { authorsOfOwnCommit, commitsOf, distinctAuthors } from "@backtrail/causal-graph/stored";
import { BacktrailError } from "@backtrail/schema";
import { projectOf } from "@backtrail/schema/log";
import type { Core } from "../../../core/core.js";
import { checkFilters } from "../../../core/options/filters.js";
import { directoryOf } from "../../../core/options/places.js";
import { readEvent } from "../../../read/events/read-event.js";
import type { TimelineEvent } from "../../../read/events/schemas.js";
import type { WhyOptions } from "../options.js";
import type { OpenedGraph } from "../source.js";
import { aboutCommit, turnAt } from "./commit.js";
import { digestOf } from "./edits.js";
import type { Question } from "./question.js";

const NUMBER = /^(?:(?:pr|pull request) ?#?|([\w.-]+\/[\w.-]+)?#|(?=\d{1,6}$))(\d{1,9})$/i;
const ADDRESS = /^https?:\/\/[^/]+\/([\w.-]+\/[\w.-]+)\/pull\/(\d{1,9})(?:[/?#].*)?$/;
/** Opening it says the most of where it came from. */
const ACTIONS = ["opened", "linked", "merged"];

/** Null unless the target is written as a pull request: `#12`, `PR 12`, `owner/name#12` or its address. */
export async function aboutPullRequest(
  core: Core,
  target: string,
  options: WhyOptions,
): Promise<Question | null> {
  const [, named, digits] = ADDRESS.exec(target) ?? NUMBER.exec(target) ?? [];
  if (digits === undefined) return null;
  const [number, repository] = [Number(digits), named?.toLowerCase()];
  const workspace = await core.readable();
  const { settings } = workspace;
  const folder = directoryOf(settings, options.cwd ?? ".");
  const here = projectOf(folder);
  const { projects } = checkFilters(settings, { project: options.project });
  const isWanted = (project: unknown, projectId: unknown, own?: unknown) =>
    (!repository || `/${own ?? projectId}`.toLowerCase().endsWith(`/${repository}`)) &&
    (!projects ||
      projects.some((each) => each === projectId || each.toLowerCase() === `${project}`.toLowerCase()));

  const all = workspace
    .read((view) =>
      view.snapshot.events
        .sightings()
        .filter(({ sighting }) => sighting.of === "pullRequest" && sighting.number === number)
        .flatMap(({ eventId }) => view.snapshot.timeline.find(eventId) ?? [])
        .map((entry) => readEvent(view, entry)),
    )
    .filter((event) => isWanted(event.project, event.project_id, event.repository));
  // Every repository has a number 12, so within one a bare number means its own.
  const isOwn = !repository && !projects && existsSync(join(here.root, ".git"));
  const events = (
    isOwn ? all.filter(({ project_id: id }) => id === here.projectId || id === here.root) : all
  ).sort((a, b) => ACTIONS.indexOf(`${a.pr_action}`) - ACTIONS.indexOf(`${b.pr_action}`));
  const choices = [
    ...new Set(events.flatMap(({ repository }) => (repository ? `${repository}#${number}` : []))),
  ];
  const isAmbiguous = new Set(events.map(({ project }) => project)).size > 1 && !repository;
  if (isAmbiguous)
    throw new BacktrailError(
      "invalid_argument",
      `Several projects have a pull request #${number}: ${choices.join(", ")}. Give its address, or the project.`,
    );

  const isHere = (isOwn || repository || projects) && isWanted(here.project, here.projectId);
  const checkout = isHere ? folder : events.find((event) => isWanted(event.project, event.project_id))?.cwd;
  const merge = typeof checkout === "string" ? await findMerge(checkout, number, settings.env) : null;
  const merged = aboutCommit(undefined, merge);
  return {
    ...merged,
    kind: "pull_request",
    answer(source) {
      const ofMerge = merge
        ? merged.answer(source).authors.filter(({ note }) => note.turn !== undefined)
        : [];
      const authors = distinctAuthors([
        ...ofMerge,
        ...events.flatMap((event) => authorsOfEvent(source, event)),
      ]);
      const isUnknown = authors.length === 0 && !merge;
      return {
        authors,
        notice: isUnknown
          ? "Neither the history nor this folder's repository has such a pull request."
          : undefined,
      };
    },
  };
}

/** The turn that opened or merged it, after those that committed to the branch from which it was opened. */
function authorsOfEvent(
  source: OpenedGraph,
  { ref, pr_action: action, pr_number: number, git_branch: head }: TimelineEvent,
) {
  const did = action === "linked" ? "belongs to" : action;
  const callers = turnAt(source, ref, `The turn ${did} pull request #${number}`);
  const turn = callers[0] && action === "opened" ? digestOf(source, callers[0].note) : undefined;
  if (!turn) return callers;
  const turns = source.activity?.turnsOf(turn) ?? [];
  const last = turns
    .filter((each) => each.agentId === turn.agentId && each.turn <= turn.turn && each.turn >= turn.turn - 1)
    .flatMap(({ commits }) => commits)
    .at(-1);
  const branch = head ?? last?.branch;
  if (!branch || branch === "main" || branch === "master") return callers;
  const committers = turns
    .flatMap(({ commits }) => commits.filter((commit) => commit.branch === branch))
    .flatMap(({ sha }) => commitsOf(source, sha).slice(0, 1))
    .flatMap((commit) => authorsOfOwnCommit(source, commit));
  return [...committers, ...callers];
}
