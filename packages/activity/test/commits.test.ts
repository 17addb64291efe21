import { expect, test } from "vitest";
import { eventsOfCall, summarizeTurn } from "../src/index.js";

function events(name, input, result = {}) {
  return eventsOfCall(
    { type: "toolCall", name, input, callId: "c1", text: "" },
    { type: "toolResult", callId: "c1", text: "", isError: false, ...result },
    { sessionId: "s1", provider: "claude" },
  );
}
const summaries = (command, result = {}) => events("Bash", { command }, result).map(({ summary }) => summary);
const titles = (command, result = {}) => events("Bash", { command }, result).map(({ title }) => title);

test.each([
  ['git commit -qm "Round once"', ["Round once"]],
  ["git commit -q --message='Round once' -m Body", ["Round once"]],
  ['git commit -qam"Round \\"once\\""', ['Round "once"']],
  ["git commit -q -m $'Round once\\n\\nBody'", ["Round once"]],
  ['slim git add . && slim git commit -m "Round\nonce\n\nBody"', ["Round once"]],
  ["timeout 60 /usr/bin/git -C shop commit -q -m Round", ["Round"]],
  [`bash -lc 'cd shop && git commit -qm "Round once"'`, ["Round once"]],
  [
    `git commit -qm "$(cat <<'EOF'\nDon't use "a << b" for $x\n\nBody\nEOF\n)" && git commit -qm Two`,
    [`Don't use "a << b" for $x`, "Two"],
  ],
  ["git commit -q -F - <<'EOF' && ls\nRound once\n\nBody\nEOF", ["Round once"]],
  ['git commit -qm "Release $VERSION"', [undefined]],
  ["git commit -q -F message.txt", [undefined]],
  ["git commit --dry-run -m Round", []],
  ["echo git commit -m Round", []],
  ["grep 'git commit -m Round' notes.md", []],
  ["cat > run.txt.lock <<EOF\ngit commit -m Round\nEOF", []],
])("knows a commit that printed no hash: %j", (command, want) => {
  expect(titles(command)).toEqual(want);
});

test.each([
  ["git commit -qm Round", { isError: true, exitCode: 1 }],
  ["slim git commit -m Round", { text: "FAILED: git commit\n2 tests failed" }],
  ["git commit -m Round; true", { text: "nothing to commit, working tree clean" }],
  ["git commit -qm Round || true", { text: "husky - pre-commit script failed (code 1)" }],
  ["git commit -m Round 2>&1 | tail -1", { text: "3 problems" }],
  ["git commit -m Round", { text: "Command running in background with ID: b1" }],
])("claims no commit for %j with %j", (command, result) => {
  expect(summaries(command, result)).toEqual([]);
});

const REPORT = "[main 1a2b3c4] Round once\n 1 file changed, 2 insertions(+)";

test("finds a commit in a script of Codex's, and in the output that a later call fetches", () => {
  const code = 'const r = await tools.exec_command({cmd:"git commit -m \\"Round once\\""}); text(r.output)';
  const found = (name, input) => events(name, input, { text: REPORT }).map(({ event_id }) => event_id);
  expect(found("exec", { input: code })).toEqual(["git-1a2b3c4"]);
  expect(found("exec", { input: "await tools.write_stdin({session_id: 4})" })).toEqual(["git-1a2b3c4"]);
  expect(found("write_stdin", { session_id: 4 })).toEqual(["git-1a2b3c4"]);
  expect(found("exec", { input: 'await tools.exec_command({cmd:"cat old.log"})' })).toEqual([]);
  const { commits } = summarizeTurn([
    { type: "toolCall", callId: "1", name: "exec", input: { input: code }, text: "" },
    { type: "toolCall", callId: "2", name: "exec_command", input: { cmd: "git commit" }, text: "" },
    { type: "toolResult", callId: "2", text: REPORT, isError: false },
    { type: "toolResult", callId: "1", text: REPORT, isError: false },
  ]);
  expect(commits).toHaveLength(1);
});

const URL = "https://github.com/acme/shop/pull/12";

test.each([
  [
    `gh pr create --title "Round once" --body "$(cat <<'EOF'\n--title no\nEOF\n)"`,
    `Warning: 1 change\n${URL}`,
    ["#12 opened: Round once"],
  ],
  ["gh pr create --fill", URL, [`#12 opened: ${URL}`]],
  ["gh pr create -t Round || true", `a pull request for branch "a" already exists:\n${URL}`, []],
  ["gh pr view --json url -q .url", URL, []],
  ["gh pr merge 12 --squash -R acme/shop", "", [`#12 merged: ${URL}`]],
  [
    "gh pr merge --squash",
    "✓ Squashed and merged pull request acme/shop#12 (Round once)",
    ["#12 merged: Round once"],
  ],
  ["gh pr merge --subject 7 12", "", ["#12 merged"]],
  ["gh pr merge 12 --auto --squash", "", []],
  ["gh pr merge 12 | cat", "X Pull request #12 is not mergeable", []],
])("pull requests of %j", (command, text, want) => {
  expect(summaries(command, { text })).toEqual(want.map((each) => `Pull request ${each}`));
});
