export { actionsOf } from "./calls/actions.js";
export { scriptInCode } from "./calls/code-mode.js";
export { comparableLine, editedLines } from "./calls/edits.js";
export type { ToolCallPart, ToolResultPart } from "./calls/input.js";
export { meaningOf, type NamedCall } from "./calls/meaning.js";
export { type ToolUse, toolUsesOf } from "./calls/pair.js";
export { scriptOf } from "./calls/shell-runs.js";
export { openTasksOf } from "./calls/tasks.js";
export { isPage } from "./events/category.js";
export { type Commit, type CommitSize, commitEvent } from "./events/commit.js";
export { ATTEMPTED_COMMIT } from "./events/commits-of-call.js";
export { compactionEvents } from "./events/compaction.js";
export { actionId, actionKeyOf } from "./events/id.js";
export { type CallSetting, eventsOfCall } from "./events/of-call.js";
export {
  awaitsPullRequest,
  fetchesOutput,
  linkEvents,
  type PullRequest,
  pullRequestEvent,
} from "./events/pull-request.js";
export { type Episode, type EpisodeTurn, episodeOf } from "./failures/episode.js";
export { errorLines } from "./failures/error-lines.js";
export type { FaultKind } from "./failures/forms.js";
export { isTelling, signatureOf } from "./failures/signature.js";
export {
  type BlamedLine,
  blameLines,
  type FoundCommit,
  findCommit,
  findMerge,
  formerNames,
} from "./git/blame.js";
export { callsBehind } from "./git/calls-behind.js";
export { commitEventsOf } from "./git/commit-events.js";
export { CLOCK_SLACK_MS, type Outcome } from "./git/judge.js";
export { linkSightings, type SightingLink } from "./git/link.js";
export { outcomesOf, type ProjectChanges } from "./git/outcomes.js";
export { type OwnCommitsQuery, ownCommits } from "./git/own-commits.js";
export type { LineChange, PatchedCommit } from "./git/patches.js";
export {
  type CommitSighting,
  type PlacedSighting,
  type PullRequestSighting,
  type Sighting,
  sightingOf,
} from "./git/sighting.js";
export { isDistinctive } from "./git/telling.js";
export { actingCalls, activeCalls, programCalls } from "./shell/calls.js";
export { commandLine } from "./shell/command-line.js";
export { type GitCall, gitCallsOf } from "./shell/git-calls.js";
export { callsByCertainty, type StandaloneCall, standaloneCalls } from "./shell/standalone.js";
export { runsTests, testOutcome } from "./shell/test-runs.js";
export { lastAnswerIn } from "./talk/answers.js";
export { isAssent } from "./talk/assent.js";
export { automationScore, isAutomated, type SessionTraits } from "./talk/automation.js";
export { summarySections } from "./talk/compaction.js";
export { type PlanPart, type PlanReview, plansOf } from "./talk/plans.js";
export { conceptsIn, statementIn, statementsOf } from "./talk/prose.js";
export { answeredWith, questionsIn, withQuestions } from "./talk/questions.js";
export { awaitsVerdict, rulingsIn, rulingsOfCall } from "./talk/rulings/find.js";
export { mayInstruct } from "./talk/rulings/rules.js";
export type { Ruling } from "./talk/rulings/ruling.js";
export { type Settled, type Standing, standingsOf } from "./talk/rulings/settle.js";
export {
  namesSubject,
  plainTitle,
  sessionTitle,
  type Topics,
  topicOf,
  topicOfEvent,
  withTopics,
} from "./talk/topics.js";
export { callsByProject } from "./turn/elsewhere.js";
export { kindOfWork } from "./turn/kind.js";
export { absolutePath, projectPaths } from "./turn/paths.js";
export { PAUSE_MS } from "./turn/pause.js";
export { type Run, runsOf } from "./turn/runs.js";
export { lastingChanges } from "./turn/scratch.js";
export type { CommandStep, CommitStep, Faults, FileStep, Remark, Step, Steps } from "./turn/steps.js";
export { type SummaryOptions, summarizeTurn, type TurnSummary } from "./turn/summary.js";
