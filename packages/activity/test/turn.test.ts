import { expect, test } from "vitest";
import { openTasksOf, projectPaths, summarizeTurn, toolUsesOf } from "../src/index.js";

const call = (callId, name, input) => ({ type: "toolCall", text: "", callId, name, input });
const result = (callId, text = "ok", more = {}) => ({
  type: "toolResult",
  callId,
  text,
  isError: false,
  ...more,
});

test("calls that run side by side get their own results, and an interrupted one none", () => {
  const read = (id) => call(id, "Read", { file_path: `/${id}` });
  expect(toolUsesOf([read("a"), read("b"), read("c"), result("b", "B"), result("a", "A")])).toMatchObject([
    { position: 0, result: { text: "A" }, actions: [{ type: "fileRead", path: "/a" }] },
    { position: 1, result: { text: "B" } },
    { position: 2, result: undefined, actions: [] },
  ]);
});

test("a turn's summary names files within the project, and places each step", () => {
  const parts = [
    { type: "prompt", author: "human", text: "Why?\nTypeError: price is undefined" },
    call("1", "Edit", { file_path: "/nowhere/shop/a.ts", old_string: "price", new_string: "price ?? 0" }),
    result("1"),
    call("2", "Bash", { command: "cd web && git commit -am Guard" }),
    result("2", "[main 1a2b3c4] Guard"),
    { type: "reply", text: "Guarded it." },
  ];
  const cwd = "/nowhere/shop";
  const placeOf = (position) => ({ ref: `part ${position}`, time: position });
  expect(summarizeTurn(parts, { cwd, nameOf: projectPaths(cwd, cwd), placeOf })).toMatchObject({
    errors: ["TypeError: price is undefined"],
    changes: [{ path: "a.ts", added: ["price ?? 0"], removed: ["price"], ref: "part 1" }],
    commands: [{ command: "git commit -am Guard", directory: "/nowhere/shop/web", ok: true }],
    commits: [{ sha: "1a2b3c4", subject: "Guard", branch: "main", time: 3 }],
    reply: "Guarded it.",
    replyRef: "part 5",
  });
});

test("a task is open from its creation until it is completed", () => {
  const created = (id, subject) => [call(id, "TaskCreate", { subject }), result(id, `Task #${id} created`)];
  const done = call("3", "TaskUpdate", { taskId: "1", status: "completed" });
  expect(openTasksOf([...created("1", "Write it"), ...created("2", "Test it"), done])).toEqual(["Test it"]);
});
