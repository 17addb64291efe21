import type { Usage } from "@backtrail/schema";
import { VarintReader, VarintWriter } from "../bytes/varint.js";

/** What one call of the model cost. */
export interface ModelCall extends Usage {
  /** A 48-bit hash that the call's copies share. */
  key: number;
}

const COUNTS = ["input", "output", "cacheRead", "cacheWrite", "context", "contextWindow"] as const;

/** Calls by key. A streamed reply repeats its usage, with partial counts at first, so the largest output wins. */
export function mergeCalls(calls: Map<number, ModelCall>, added: readonly ModelCall[]): void {
  for (const call of added) {
    const known = calls.get(call.key);
    if (!known || (call.output ?? 0) > (known.output ?? 0)) calls.set(call.key, call);
  }
}

/** Each number is stored plus one, so that 0 can stand for an absent count, and for the same model as before. */
export function packCalls(calls: Iterable<ModelCall>): Uint8Array {
  const writer = new VarintWriter();
  const whole = (count: number) => Math.min(Math.max(Math.round(count) || 0, 0), Number.MAX_SAFE_INTEGER - 1);
  let model: string | undefined;
  for (const call of calls) {
    writer.writeHash(call.key);
    for (const kind of COUNTS) writer.write(call[kind] === undefined ? 0 : whole(call[kind]) + 1);
    const name = call.model === model ? null : Buffer.from(call.model ?? "");
    writer.write(name ? name.length + 1 : 0);
    if (name) writer.writeBytes(name);
    model = call.model;
  }
  return writer.finish();
}

export function unpackCalls(blob: Uint8Array | null | undefined): ModelCall[] {
  const calls: ModelCall[] = [];
  let model: string | undefined;
  for (const reader = new VarintReader(blob ?? new Uint8Array()); reader.hasMore; ) {
    const call: ModelCall = { key: reader.readHash() };
    for (const kind of COUNTS) {
      const stored = reader.read();
      call[kind] = stored === 0 ? undefined : stored - 1;
    }
    const length = reader.read();
    if (length > 0) model = reader.readBytes(length - 1).toString() || undefined;
    call.model = model;
    calls.push(call);
  }
  return calls;
}
