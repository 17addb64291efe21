// Ends a CI run with "N passed, N failed" over all its checks, and an exit status to match. A skipped test counts as
// failed. Each check has left <check>.json, which is vitest's report, and <check>.status, its exit status.
// Usage: node .ci/summary.mjs [--shared <folder>] <check>...
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { shared: { type: "string", default: fileURLToPath(new URL("../../shared", import.meta.url)) } },
});

function readJson(file) {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    // Installing, building, linting or type checking failed first, or vitest was killed.
    return undefined;
  }
}

/** Tests on third-party data may skip where that data is absent. Their files name its folder. */
function maySkip(file) {
  return !existsSync(values.shared) && /\.\.\/shared\b/.test(readFileSync(file, "utf8"));
}

function tally(check) {
  const failures = [];
  let passed = 0;
  let excused = 0;
  for (const { name, status, assertionResults } of readJson(`${check}.json`)?.testResults ?? []) {
    const before = failures.length;
    for (const test of assertionResults) {
      if (test.status === "passed") passed++;
      else if (test.status === "skipped" && maySkip(name)) excused++;
      else failures.push(`${test.status}: ${name} > ${test.fullName}`);
    }
    if (status === "failed" && failures.length === before) failures.push(`failed outside any test: ${name}`);
  }
  const exit = readJson(`${check}.status`);
  if (failures.length === 0 && exit !== 0) {
    failures.push(exit === undefined ? "did not start" : `ended with status ${exit}`);
  }
  if (failures.length === 0 && passed === 0) failures.push("no test ran");
  return { label: basename(check), passed, excused, failures };
}

let [allPassed, allFailed] = [0, 0];
for (const { label, passed, excused, failures } of positionals.map(tally)) {
  for (const failure of failures) console.log(`${label}: ${failure}`);
  const skips = excused > 0 ? `, skipped for want of ../shared: ${excused}` : "";
  console.log(`${label}: passes: ${passed}, failures: ${failures.length}${skips}`);
  allPassed += passed;
  allFailed += failures.length;
}
console.log(`${allPassed} passed, ${allFailed} failed`);
process.exitCode = allFailed > 0 ? 1 : 0;
