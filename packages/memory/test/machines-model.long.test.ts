import { cases } from "@backtrail/testing/fuzz";
import { histories, play } from "@backtrail/testing/machines-world";
import fc from "fast-check";
import { test } from "vitest";

test("whatever three machines do, nothing is lost that was not named, and nothing named comes back", async () => {
  await fc.assert(fc.asyncProperty(histories(40), play), cases(3));
});
