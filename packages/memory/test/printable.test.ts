import { expect, test } from "vitest";
import { printableDeep } from "../src/core/parts/text.js";

test("deep nesting is cut, also where each level has a field after it", () => {
  const nested = Array.from({ length: 500 }).reduce((inner) => ({ inner, after: 1 }), {});
  expect(JSON.stringify(printableDeep(nested))).toContain("[nested too deeply]");
});
