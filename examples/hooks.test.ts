import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { temporaryHome } from "@backtrail/testing/home";
import { PAYLOADS } from "@backtrail/testing/hooks";
import { expect, test } from "vitest";

const at = (path) => fileURLToPath(new URL(path, import.meta.url));
const claude = PAYLOADS["claude-code"];

function run(home, [file, ...args], payload) {
  const env = { ...home.env, PATH: process.env.PATH };
  return execFileSync(file, args, { env, input: JSON.stringify(payload), encoding: "utf8" });
}

test("the custom hook logs a deploy, masked, and nothing else", async () => {
  const home = temporaryHome();
  for (const command of ["ls", "API_KEY=abc123def456 fly deploy"]) {
    run(home, [process.execPath, at("hooks/log-deploys.mjs")], {
      ...claude["PostToolUse.Bash.git-commit"],
      tool_input: { command },
    });
  }
  expect(await (await home.refreshed()).events()).toMatchObject([
    {
      type: "custom_deploy",
      project: "shop-api",
      summary: expect.stringMatching(/API_KEY=\[REDACTED.* fly deploy$/),
    },
  ]);
});

test.skipIf(process.platform === "win32")(
  "the shell hook logs a turn, whatever the folder is called",
  async () => {
    const home = temporaryHome();
    const project = 'a "b" \\ $(c) %s';
    const payload = { ...claude.Stop, cwd: `/work/${project}`, last_assistant_message: '"cwd":"/other"' };
    run(home, ["sh", at("hooks/log-turns.sh")], payload);
    expect(await (await home.refreshed()).events()).toMatchObject([
      { type: "custom_turn_end", project, session_id: payload.session_id },
    ]);
  },
);

test("the embedding plugin names the earlier session that met an error", async () => {
  const home = temporaryHome().copyCorpus("claude-code");
  await home.refreshed();
  const { hooks } = JSON.parse(readFileSync(at("seen-before-plugin/hooks/hooks.json"), "utf8"));
  const script = hooks.PostToolUseFailure[0].hooks[0].args[0].replace(
    /\$\{CLAUDE_PLUGIN_ROOT\}/,
    at("seen-before-plugin"),
  );
  const failure = claude["PostToolUseFailure.Bash"];
  const reply = run(home, [process.execPath, script], { ...failure, session_id: "new" });
  expect(JSON.parse(reply).hookSpecificOutput.additionalContext).toContain(
    `backtrail://${failure.session_id}/turn/`,
  );
  expect(run(home, [process.execPath, script], { ...failure, error: "Error: never seen" })).toBe("");
});
