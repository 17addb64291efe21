import { expect, test } from "vitest";
import { actionsOf } from "../src/index.js";

const ok = { text: "", isError: false };
const failed = { text: "no", isError: true };
const patch =
  "*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n@@\n+*** Add File: no.ts\n*** Delete File: c.ts\n*** End Patch";
const changed = ["fileChange a.ts", "fileChange b.ts", "fileChange c.ts"];

test.each([
  { name: "a read", tool: "Read", input: { file_path: "/a" }, result: ok, want: ["fileRead /a"] },
  { name: "a failed read", tool: "view", input: { path: "/a" }, result: failed, want: [] },
  { name: "a failed edit", tool: "Edit", input: { file_path: "/a" }, result: failed, want: [] },
  { name: "a pending edit", tool: "edit", input: { path: "/a" }, result: undefined, want: [] },
  { name: "a patch", tool: "apply_patch", input: { input: patch }, result: ok, want: changed },
  {
    name: "a pending command",
    tool: "bash",
    input: { command: "make" },
    result: undefined,
    want: ["command make null"],
  },
  {
    name: "a sub-agent's command",
    tool: "Bash",
    input: { command: "make" },
    result: ok,
    want: ["command make 0"],
  },
  {
    name: "a background command",
    tool: "Bash",
    input: { command: "make", run_in_background: true },
    result: ok,
    want: ["command make null"],
  },
  {
    name: "a failed cat",
    tool: "Bash",
    input: { command: "cat a" },
    result: { ...failed, exitCode: 1 },
    want: ["command cat a 1"],
  },
  {
    name: "a refused command",
    tool: "Bash",
    input: { command: "rm a" },
    result: { ...failed, text: "The user doesn't want to proceed" },
    want: [],
  },
  {
    name: "a blocked command",
    tool: "Bash",
    input: { command: "ls /a" },
    result: {
      ...failed,
      text: "ls in '/a' was blocked. For security, Claude Code may only list files in /b",
    },
    want: [],
  },
  {
    name: "arguments",
    tool: "shell",
    input: { command: ["rg", "a b"] },
    result: undefined,
    want: ["command rg 'a b' null"],
  },
  {
    name: "a fetch",
    tool: "WebFetch",
    input: { url: "https://example.com" },
    result: ok,
    want: ["fetch https://example.com"],
  },
  { name: "a refused search", tool: "WebSearch", input: { query: "q" }, result: failed, want: [] },
  { name: "an unknown tool", tool: "mcp__x__y", input: { path: "/a" }, result: ok, want: [] },
])("actions of $name", ({ tool, input, result, want }) => {
  const actions = actionsOf(
    { type: "toolCall", name: tool, input },
    result && { type: "toolResult", ...result },
  );
  expect(actions.map((action) => Object.values(action).map(String).join(" "))).toEqual(want);
});

test.each([
  {
    command: "git commit -m x",
    text: "[main (root-commit) 40b6935] First\n 1 file",
    want: ["commit 40b6935 First main"],
  },
  {
    command: "git cherry-pick a",
    text: "[detached HEAD 40b6935] [ci] Fix",
    want: ["commit 40b6935 [ci] Fix null"],
  },
  { command: "echo old report", text: "[main 40b6935] Old", want: [] },
  {
    command: "sed -n '1,20p' a.ts && head -n 5 'b c.ts' | wc -l",
    want: ["fileRead a.ts", "fileRead b c.ts"],
  },
  { command: "cat ./a.ts", workdir: "/p", want: ["fileRead /p/a.ts"] },
  { command: "cat $F *.ts ~/x; cd src; cat a.ts /b.ts", want: ["fileRead /b.ts"] },
  { command: "cat > a.sh <<'EOF'\ncat b.ts\nEOF", want: ["fileChange a.sh"] },
  {
    command: "cat <<EOF >> a.md\nit's > b.md\nEOF\necho x | tee -a c.md >/dev/null 2>&1",
    want: ["fileChange a.md", "fileChange c.md"],
  },
  { command: "sed -i 's/a>b/c/' a.ts b.ts", want: ["fileChange a.ts", "fileChange b.ts"] },
  { command: "sed -i '' -e s/a/b/ -e s/c/d/ my\\ a.ts", want: ["fileChange my a.ts"] },
  { command: "sed s/a/b/ a.ts; perl -pi -e 's/a/b/' b.ts", want: ["fileChange b.ts"] },
  { command: "cp -f a.ts b.ts && mv c.ts src && cp d.ts ..", want: ["fileChange b.ts"] },
  { command: "cd /p && cd src && echo x>a.ts", want: ["fileChange /p/src/a.ts"] },
  { command: "(cd /p && make); echo x > a.ts; echo x > $OUT", want: [] },
  { command: 'echo "a \\" > b" # c -> d\n[[ a > b ]] && echo $((n > m)) >&2', want: [] },
  { command: `echo "${"a ".repeat(40)}> b\\`, want: [] },
  { command: "curl -s 'https://example.com/?a=1&b=2' | jq .", want: ["fetch https://example.com/?a=1&b=2"] },
  { command: `apply_patch <<'EOF'\n${patch}\nEOF`, want: changed },
])("effects of $command", ({ command, text = "", workdir, want }) => {
  const call = { type: "toolCall", name: "exec_command", input: { cmd: command, workdir } };
  const [, ...effects] = actionsOf(call, { type: "toolResult", text, isError: false, exitCode: 0 });
  expect(effects.map((action) => Object.values(action).map(String).join(" "))).toEqual(want);
});
