import { isObject } from "../parsing/fields.js";
import type { TranscriptRecord } from "../stream.js";

const WRONG_VALUES: readonly unknown[] = [undefined, null, -1, "", "\ud83d", [null, 7], { type: {} }];
const MAX_DEPTH = 5;

/**
 * Copies of a record, each with one value missing or of the wrong type. `tried` collects the places
 * already damaged, so that each field of each type of record is tried once.
 */
export function* mangled(record: TranscriptRecord, tried: Set<string>): Generator<TranscriptRecord> {
  function* variants(value: unknown, place: string, depth: number): Generator<unknown> {
    if (!tried.has(place)) {
      tried.add(place);
      yield* WRONG_VALUES;
    }
    if (depth >= MAX_DEPTH) return;
    if (Array.isArray(value) && value.length > 0) {
      for (const first of variants(value[0], `${place}[]`, depth + 1)) yield value.with(0, first);
    } else if (isObject(value)) {
      for (const [name, field] of Object.entries(value)) {
        const inner = `${place}/${JSON.stringify(value.type)}.${name}`;
        for (const changed of variants(field, inner, depth + 1)) yield { ...value, [name]: changed };
      }
    }
  }
  for (const copy of variants(record, "", 0)) if (isObject(copy)) yield copy;
}
