// Ends a CI run with "N passed, N failed", and an exit status to match. A skipped test counts as failed.
// Usage: node .ci/summary.mjs <vitest's JSON report> <the exit status of npm test> [the shared folder]
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const [reportPath, status, shared = fileURLToPath(new URL("../../shared", import.meta.url))] =
  process.argv.slice(2);

function readReport() {
  try {
    return JSON.parse(readFileSync(reportPath, "utf8")).testResults;
  } catch {
    // Installing, building, linting or type checking failed first, or vitest was killed.
    return [];
  }
}

/** Tests on third-party data may skip where that data is absent. Their files name its folder. */
function maySkip(file) {
  return !existsSync(shared) && /\.\.\/shared\b/.test(readFileSync(file, "utf8"));
}

const failures = [];
let passed = 0;
let excused = 0;
for (const { name, status, assertionResults } of readReport()) {
  const before = failures.length;
  for (const test of assertionResults) {
    if (test.status === "passed") passed++;
    else if (test.status === "skipped" && maySkip(name)) excused++;
    else failures.push(`${test.status}: ${name} > ${test.fullName}`);
  }
  if (status === "failed" && failures.length === before) failures.push(`failed outside any test: ${name}`);
}
if (failures.length === 0 && status !== "0") failures.push(`npm test ended with status ${status}`);
if (failures.length === 0 && passed === 0) failures.push("no test ran");

for (const failure of failures) console.log(failure);
if (excused > 0) console.log(`Skipped for want of ../shared: ${excused}`);
console.log(`${passed} passed, ${failures.length} failed`);
process.exitCode = failures.length > 0 ? 1 : 0;
