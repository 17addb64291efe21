import { describe, expect, test } from "vitest";
import { errorLines, signatureOf } from "../src/index.js";

describe("a signature", () => {
  test.each([
    ["Error: ENOENT: no such file, open '/a/b.txt'", 'ENOENT: no such file, open "C:\\x\\y.json"'],
    ["src/a.ts(3,14): error TS2345: Bad argument", "lib/b.ts:99:1 - error TS2345: Bad argument"],
    [
      "job 7c1e52aa-90d4-4b1f-a3c2-55e0f1b6d208 died at 0x7ffe",
      "job 00000000-1111-2222-3333-444444444444 died at 0xdead",
    ],
    ["timed out after 5000ms in a1b2c3d4", "timed out after 1.5s in 99ffee00"],
    ["no such charge ch_3OqK8x2eZvKYlo2C0a", "no such charge ch_1Ab9Zz7QwErTy44Lmn"],
    ["E       KeyError: 'currency'", "KeyError: 'currency'"],
    ["connect ECONNREFUSED ::1:5432", "connect ECONNREFUSED 127.0.0.1:6379"],
  ])("is the same for %j and %j", (a, b) => {
    expect(signatureOf(a)).toBe(signatureOf(b));
  });

  test.each([
    ["error TS2345: Bad", "error TS2322: Bad"],
    ["Cannot find module 'left-pad'", "Cannot find module 'right-pad'"],
    ["Cannot find module '@acme/ui'", "Cannot find module '@acme/db'"],
    ["fetch https://a.example/x failed", "fetch https://b.example/x failed"],
  ])("differs for %j and %j", (a, b) => {
    expect(signatureOf(a)).not.toBe(signatureOf(b));
  });
});

test.each([
  {
    of: "Python",
    output:
      'Traceback (most recent call last):\n  File "a.py", line 1\n    raise ValueError(x)\nValueError: bad month',
    line: "ValueError: bad month",
  },
  {
    of: "a test runner",
    output:
      " ✓ handles errors\n FAIL  test/cart.test.ts > adds the totals\n\x1b[31mTypeError: x is not iterable\x1b[0m\n Tests  1 failed",
    line: "TypeError: x is not iterable",
  },
  {
    of: "Rust",
    output: "thread 'main' panicked at src/a.rs:2:6:\nindex out of bounds",
    line: "thread 'main' panicked at src/a.rs:2:6: index out of bounds",
  },
  {
    of: "a program with its own words",
    output: "starting\nthe quota is used up\n",
    line: "the quota is used up",
  },
])("the first error line of $of is the one that names the fault", ({ output, line }) => {
  expect(errorLines(output)[0]).toBe(line);
});
