/** One line of the report. */
export interface SpeedRow {
  id: string;
  measure: string;
  /** What was measured, for a reader. */
  figure: string;
  /** What is held against the target. Null when it could not be measured. */
  value: number | null;
  unit: string;
  target: { atMost: number } | { atLeast: number } | null;
  met: boolean | null;
}

/** One query of the mix, with whatever was measured of it. */
export interface QueryFigures {
  hits?: number;
  coldMs?: number;
  timesBare?: number;
  warmMs?: number;
  overlapPercent?: number;
}

export function row(fields: Omit<SpeedRow, "met">): SpeedRow {
  const { value, target } = fields;
  if (value === null || target === null) return { ...fields, met: null };
  return { ...fields, met: "atMost" in target ? value <= target.atMost : value >= target.atLeast };
}

export function duration(ms: number): string {
  return ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(ms < 20 ? 1 : 0)} ms`;
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;
}

/** A time that is judged by that of bare Node. */
export function bareRow(id: string, measure: string, ms: number, bareMs: number, atMost?: number): SpeedRow {
  const figure = `${duration(ms)} (bare ${duration(bareMs)})`;
  return row({
    id,
    measure,
    figure,
    value: ms / bareMs,
    unit: " × bare",
    target: atMost === undefined ? null : { atMost },
  });
}

export function memoryRow(id: string, measure: string, peakMb: number, figure = ""): SpeedRow {
  return row({ id, measure, figure, value: peakMb, unit: " MB", target: { atMost: 400 } });
}
