import { row, type SpeedRow } from "../rows.js";
import { runTask } from "../run-task.js";
import type { MeasuredHistory } from "../subject.js";

export async function needlesFound({ home, data, history, kind }: MeasuredHistory): Promise<SpeedRow[]> {
  if (kind === "real") return [];
  const { lost, echoHits } = (await runTask("findNeedles", { home, data })).result;
  const planted = history.needles.length;
  const found = planted - lost.length;
  return [
    row({
      id: "needles",
      measure: "Needles found",
      figure: `${found} of ${planted}${lost.length > 0 ? `; lost ${lost.slice(0, 3).join(", ")}` : ""}`,
      value: planted > 0 ? (100 * found) / planted : null,
      unit: "%",
      target: { atLeast: 100 },
    }),
    row({
      id: "echo",
      measure: "Hits in echoed instructions",
      figure: "",
      value: echoHits,
      unit: "",
      target: { atMost: 0 },
    }),
  ];
}

export async function overlapWithExhaustive({ home, data, queries }: MeasuredHistory): Promise<SpeedRow[]> {
  const { result } = await runTask("compareWithExhaustive", { home, data }, queries);
  const total = { of: 0, shared: 0 };
  for (const [i, { of, shared }] of result.entries()) {
    total.of += of;
    total.shared += shared;
    const query = queries[i];
    if (query && of > 0) query.overlapPercent = (100 * shared) / of;
  }
  return [
    row({
      id: "overlap",
      measure: "Top 10 shared with exhaustive scoring",
      figure: `${total.shared} of ${total.of} hits`,
      value: total.of > 0 ? (100 * total.shared) / total.of : null,
      unit: "%",
      target: { atLeast: 95 },
    }),
  ];
}
