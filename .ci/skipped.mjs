/** A vitest reporter that names what was skipped, where the usual one only counts it. */
export default class SkippedReporter {
  onTestRunEnd(modules) {
    const lines = modules.flatMap((module) =>
      skippedIn(module).map((name) => `  ${module.relativeModuleId} > ${name}`),
    );
    if (lines.length === 0) return;
    const heading = "Skipped, for want of a program, data or a system feature (see CONTRIBUTING.md):";
    console.log([heading, ...lines.sort()].join("\n"));
  }
}

/** A suite that was skipped whole stands for its tests. */
function skippedIn({ children }) {
  return [...children].flatMap((child) => {
    const isSuite = child.type === "suite";
    const state = isSuite ? child.state() : child.result().state;
    if (state === "skipped") return [child.fullName];
    return isSuite ? skippedIn(child) : [];
  });
}
