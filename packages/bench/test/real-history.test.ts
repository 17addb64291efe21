import { existsSync } from "node:fs";
import { join } from "node:path";
import { temporaryHome } from "@backtrail/testing/home";
import { temporaryFolder } from "@backtrail/testing/temporary";
import { claude } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";
import { scoreRealHistory } from "../src/relevance/real-history.js";

test("a history is scored against its labels, and nothing is written beside it", async () => {
  const error = "Error: connect ECONNREFUSED 127.0.0.1:5432";
  const home = temporaryHome().save(
    claude("ledger").turn("The ledger deadlocks at night"),
    claude("port")
      .prompt("Run the tests")
      .run("npm test", error, 1)
      .tool("Edit", { file_path: "/work/shop/db.ts", old_string: "5432", new_string: "5433" }, "ok")
      .run("npm test", "9 passed"),
  );
  const relevant = [{ session: "ledger" }];
  home.write("labels.jsonl", [
    { type: "question", text: "ledger deadlock", relevant },
    { type: "question", text: "bookkeeping stalls", also: ["ledger deadlock"], relevant },
    { type: "unanswerable", text: "kafka lag" },
    { type: "unanswerable", text: "ledger at night" },
    { type: "rule", session: "ledger", key: ["kafka"] },
    { type: "fix", error, files: ["db.ts"] },
    { type: "fix", error, files: ["other.ts"] },
  ]);
  const scores = await scoreRealHistory(
    home.at(""),
    home.at("labels.jsonl"),
    join(temporaryFolder(), "data"),
  );
  expect(scores).toEqual({
    first: [1, 2],
    topFive: [1, 2],
    rewordedFirst: [2, 2],
    rewordedTopFive: [2, 2],
    strongAndRight: [1, 1],
    unanswerableNotStrong: [1, 2],
    decisionsFound: [0, 0],
    decisionsPerSession: [0, 2],
    rulesFound: [0, 1],
    rulesPerSession: [0, 2],
    fixes: [1, 2],
    commits: [0, 0],
  });
  expect(existsSync(home.at(".backtrail"))).toBe(false);
});
