import { expect, test } from "vitest";
import { row } from "../src/speed/rows.js";

test.each([
  { value: 5, target: { atMost: 5 }, met: true },
  { value: 5.01, target: { atMost: 5 }, met: false },
  { value: 2.9, target: { atLeast: 3 }, met: false },
  { value: Number.NaN, target: { atMost: 5 }, met: false },
  { value: null, target: { atLeast: 3 }, met: null },
])("$value against $target: $met", ({ value, target, met }) => {
  expect(row({ id: "", measure: "", figure: "", unit: "", value, target }).met).toBe(met);
});
