import { expect, test } from "vitest";
import { commitEvent, eventsOfCall, gitCallsOf } from "../src/index.js";

const setting = { sessionId: "s1", provider: "claude", cwd: "/p" };

function events(name, input, result = {}, more = {}) {
  const call = { type: "toolCall", name, input, callId: "c1" };
  return eventsOfCall(
    call,
    { type: "toolResult", text: "", isError: false, ...result },
    { ...setting, ...more },
  );
}

test("keeps the ids that logs hold", () => {
  expect(events("Write", { file_path: "/p/a.ts" })[0].event_id).toMatchInlineSnapshot(`"act-1eee3fcec3dc"`);
  expect(commitEvent({ hash: "40b6935".padEnd(40, "0"), subject: "x" }).event_id).toBe("git-40b6935");
});

test.each([
  ["git push -u origin main", {}, ["Pushed: git push -u origin main"]],
  ["A=1 git -C /q push", {}, ["Pushed: A=1 git -C /q push"]],
  ["git push --dry-run", {}, ["Ran: git push --dry-run"]],
  ["git push", { text: " ! [rejected] main -> main" }, ["Ran: git push"]],
  ["git push", { isError: true, exitCode: 1 }, ["Ran: git push"]],
  ["grep 'a; git push' b", {}, ["Ran: grep 'a; git push' b"]],
  ["ls src && pwd", {}, []],
  ["echo x > /p/a.ts", {}, ["Modified: a.ts (via bash)"]],
  ["echo x > yarn.lock", {}, ["Ran: echo x > yarn.lock"]],
  ["curl localhost http://localhost:3000/", {}, ["Ran: curl localhost http://localhost:3000/"]],
  ["curl https://example.com/a", {}, ["Fetched: https://example.com/a"]],
])("%s with %j", (command, result, want) => {
  const summaries = (commands) =>
    events("Bash", { command }, result, { commands }).map(({ summary }) => summary);
  expect(summaries(true)).toEqual(want);
  expect(summaries(false)).toEqual(want.filter((summary) => !summary.startsWith("Ran")));
});

test("links a search's results to it", () => {
  const text = "[Paper](https://arxiv.org/abs/1) and [Guide](https://docs.example.com/)";
  const [search, ...results] = events("WebSearch", { query: "ttl" }, { text });
  expect(results).toMatchObject([
    { category: "research", related_ids: [search.event_id] },
    { category: "docs", related_ids: [search.event_id] },
  ]);
  expect(results[0].event_id).not.toBe(results[1].event_id);
});

test.each([
  ["feat(cart): round once", "feature", 0.7],
  ["docs: add a page", "docs", 0.4],
  ["Address the review", "other", 0.5],
  ["Simplify totals for v1.2", "refactor", 0.7],
])("the commit %j is of type %s", (subject, type, salience) => {
  expect(commitEvent({ hash: "40b6935", subject })).toMatchObject({ commit_type: type, salience });
});

test.each([
  [1, 99, "bootstrap"],
  [1, 100, "construct"],
  [0, 49, "surgical"],
  [0, 50, "rework"],
])("a report of %i new files and %i lines has the shape %s", (created, lines, quadrant) => {
  const text = `[main 40b6935] X\n 2 files changed, ${lines} insertions(+)\n${" create mode 100644 a\n".repeat(created)}`;
  expect(events("Bash", { command: "git commit" }, { text })[0].diff_shape).toMatchObject({
    files_modified: 2 - created,
    quadrant,
  });
});

test("tells where each call of git ran", () => {
  expect(gitCallsOf("git add . && cd web && git -c a=b -C app commit -qm 'A b'; cd $X; git push")).toEqual([
    { action: "add", words: ["."], directory: "" },
    { action: "commit", words: ["-qm", "A b"], directory: "web/app" },
    { action: "push", words: [], directory: null },
  ]);
});

const LISTED = "abc1234 (HEAD -> main, origin/main) Round once\n9876543 Start";

test.each([
  'git add . && git commit -qm "Round once" && git log --oneline -2',
  "git commit --quiet -m 'Round once\n\nCents drifted.' && git log --oneline | head",
  "git commit -q -m \"$(cat <<'EOF'\nRound once\n\nCents drifted.\nEOF\n)\" && git log --oneline",
  "git commit -q -F - <<'EOF'\nRound once\nEOF\ngit log --oneline",
])("a quiet commit counts where the same command lists it: %j", (command) => {
  expect(events("Bash", { command }, { text: LISTED })).toMatchObject([
    { event_id: "git-abc1234", title: "Round once", git_branch: "main" },
  ]);
});

test.each([
  ['git commit -qm "Another" && git log --oneline', LISTED],
  ['git commit -qm "Round once"; git log --oneline', `nothing to commit, working tree clean\n${LISTED}`],
  ['git log --oneline; git commit -qm "Round once"', LISTED],
  ['git commit -m "Round once"; git log --oneline', `The pre-commit hook failed\n${LISTED}`],
])("an older commit in the list is not taken for that of %j", (command, text) => {
  expect(events("Bash", { command }, { text }).flatMap((event) => event.commit_hash ?? [])).toEqual([]);
});
