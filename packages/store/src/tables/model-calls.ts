import { VarintReader, VarintWriter } from "../bytes/varint.js";

/** What one call of the model cost. */
export interface ModelCall {
  /** A 48-bit hash that the call's copies share. */
  key: number;
  input: number;
  output: number;
}

/** Calls by key. A streamed reply repeats its usage, with partial counts at first, so the largest output wins. */
export function mergeCalls(calls: Map<number, ModelCall>, added: readonly ModelCall[]): void {
  for (const call of added) if (call.output > (calls.get(call.key)?.output ?? -1)) calls.set(call.key, call);
}

export function sumCalls(calls: Iterable<ModelCall>): { input: number; output: number } {
  const total = { input: 0, output: 0 };
  for (const { input, output } of calls) {
    total.input += input;
    total.output += output;
  }
  return total;
}

export function packCalls(calls: Iterable<ModelCall>): Uint8Array {
  const writer = new VarintWriter();
  const whole = (count: number) => Math.min(Math.max(Math.round(count) || 0, 0), Number.MAX_SAFE_INTEGER);
  for (const { key, input, output } of calls) {
    writer.writeHash(key);
    writer.write(whole(input));
    writer.write(whole(output));
  }
  return writer.finish();
}

export function unpackCalls(blob: Uint8Array | null | undefined): ModelCall[] {
  const calls: ModelCall[] = [];
  for (const reader = new VarintReader(blob ?? new Uint8Array()); reader.hasMore; ) {
    calls.push({ key: reader.readHash(), input: reader.read(), output: reader.read() });
  }
  return calls;
}
