import { groupBy } from "@backtrail/ranking";
import { counted, details, localTime, oneLine } from "../../core/text/format.js";
import type { Standup } from "./schemas.js";

export type StandupDay = Standup["projects"][number]["days"][number];

export function standupLines(
  { since, before, live, projects }: Omit<Standup, "marker" | "text">,
  dayOf: (time: number) => string,
): string[] {
  const until = before ? ` to ${dayOf(Date.parse(before) - 1)}` : "";
  const period = `${before ? "from" : "since"} ${dayOf(Date.parse(since))}${until}`;
  const isShared = (name: string) => projects.filter(({ project }) => project === name).length > 1;
  return [
    `Stand-up ${period}`,
    ...(live.length > 0 ? ["", "Live now:", ...live.flatMap(liveLines)] : []),
    ...projects.flatMap(({ project, projectId, days }) => [
      "",
      details(isShared(project) ? `${project} (${projectId})` : project || "(no project)", ...totalsOf(days)),
      ...days.flatMap(dayLines),
    ]),
    ...(projects.length === 0 ? ["", `No commit, pull request or decision ${period}.`] : []),
  ];
}

function liveLines(session: Standup["live"][number]): string[] {
  const { project, provider, branch, isWorking, timestamp, title, prompt, ref } = session;
  const state = isWorking ? "working" : `waiting since ${localTime(timestamp).slice(11)}`;
  return [
    `- ${details(project, provider, oneLine(branch, 60), state)}: ${oneLine(title, 80)} (${ref})`,
    ...(prompt && !prompt.startsWith(title.slice(0, 40)) ? [`  Asked: ${oneLine(prompt, 160)}`] : []),
  ];
}

function totalsOf(days: readonly StandupDay[]): string[] {
  const nouns = { commits: "commit", pullRequests: "pull request", decisions: "decision" };
  return Object.entries(nouns).flatMap(([list, noun]) => {
    const { length } = days.flatMap((day) => day[list as keyof typeof nouns]);
    return length > 0 ? counted(length, noun) : [];
  });
}

/** A title without the number that a squash adds to it. */
export function withoutNumber(title: string): string {
  return title.replace(/ \(#\d+\)$/, "");
}

/** A piece of work takes one line, though it may be a commit on a branch, a pull request and a squash. */
function dayLines({ day, commits, pullRequests, decisions }: StandupDay): string[] {
  const hashesOf = (same: typeof commits = []) => same.flatMap(({ hash }) => hash || []).join(", ");
  const requestOf = ({ text, merges }: (typeof commits)[number]) =>
    pullRequests.find(
      (request) => (merges && merges === request.number) || request.text === withoutNumber(text),
    );
  const inRequests = groupBy(commits, requestOf);
  const others = groupBy(commits, (commit) => (requestOf(commit) ? undefined : withoutNumber(commit.text)));
  const lines = [
    ...pullRequests.map((request) => {
      const lead = ["Pull request", request.number && `#${request.number}`, request.actions.join(" and ")];
      const hashes = hashesOf(inRequests.get(request));
      return `${lead.filter(Boolean).join(" ")}: ${oneLine(request.text, 140)}${hashes && ` (${hashes})`}`;
    }),
    ...[...others.values()].map((same) =>
      `${hashesOf(same)} ${oneLine(same.at(-1)?.text ?? "", 140)}`.trim(),
    ),
    ...decisions.map(({ text }) => `Decided: ${oneLine(text, 200)}`),
  ];
  return [`  ${new Date(day).toUTCString().slice(0, 3)} ${day}`, ...lines.map((line) => `    ${line}`)];
}
