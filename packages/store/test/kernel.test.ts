import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { compileKernel } from "../kernel/compile.mjs";
import { keep, reserve, view, withScratch, zeros } from "../src/kernel/kernel.js";

it("is committed as its source compiles", async () => {
  for (const [name, text] of Object.entries(await compileKernel()))
    expect(readFileSync(new URL(`../src/kernel/${name}`, import.meta.url), "utf8")).toBe(text);
});

it("keeps arrays valid while its memory grows, and zeroes what it hands out again", () => {
  withScratch(() => {
    const first = zeros(Int32Array, 1000).fill(7);
    reserve(100e6);
    expect(view(Int32Array, first.byteOffset, 1000)).toEqual(first);
  });
  withScratch(() => expect(Math.max(...zeros(Int32Array, 1000))).toBe(0));
});

it("names the cause when a query needs more memory than it can have", () => {
  expect(() => withScratch(() => reserve(2 ** 31))).toThrow(/fewer or longer prefixes/);
});

it("keeps what one owner made from search to search, and gives its room to the next", () => {
  const [first, second] = [{}, {}];
  const kept = (owner, value) => keep(owner, () => zeros(Int32Array, 1000).fill(value));
  const { byteOffset } = withScratch(() => kept(first, 1));
  withScratch(() => zeros(Int32Array, 1000).fill(9));
  expect(withScratch(() => new Set(kept(first, 2)))).toEqual(new Set([1]));
  expect(withScratch(() => kept(second, 3).byteOffset)).toBe(byteOffset);
  withScratch(() => {
    const inUse = zeros(Int32Array, 1000).fill(9);
    kept(first, 4);
    kept(second, 5);
    expect(new Set(inUse)).toEqual(new Set([9]));
  });
});
