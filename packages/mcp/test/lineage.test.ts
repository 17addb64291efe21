import { claude, temporaryHome } from "@backtrail/testing/cli";
import { connect } from "@backtrail/testing/mcp";
import { expect, onTestFinished, test } from "vitest";

test("tree and handoff are about the calling session, unless another is named", async () => {
  const root = claude("root").turn("Plan the cart");
  const home = temporaryHome(
    root,
    root.fork("mine").turn("Use decimals"),
    claude("other").turn("Fix the build"),
  );
  const server = await connect(home, { env: { CLAUDE_CODE_SESSION_ID: "mine" } });
  onTestFinished(() => server.close());
  expect(await server.call("tree")).toMatch(/fork after turn 0 \(recorded id\): mine .*<- this one/);
  expect(await server.call("handoff")).toMatch(/Plan the cart.*Use decimals/s);
  expect(await server.call("handoff", { session: "other" })).not.toContain("Use decimals");
  expect(await server.refusal("tree", { session: "absent" })).toContain("Session not found");
}, 60_000);
