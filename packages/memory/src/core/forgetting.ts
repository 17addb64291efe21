import { recordRulesOf, type TranscriptAdapter } from "@backtrail/adapters";
import { ForgetFilter, type Formats, type TranscriptFormat } from "@backtrail/archive";
import { loadedAdapter } from "./adapters/registry.js";

const formats = new WeakMap<TranscriptAdapter, TranscriptFormat>();

/** Tells the archive how to read the records of these adapters' clients. */
export function formatsOf(adapterOf: (provider: string) => TranscriptAdapter | undefined): Formats {
  return (provider) => {
    const adapter = adapterOf(provider);
    if (adapter && !formats.has(adapter))
      formats.set(adapter, {
        ...recordRulesOf(adapter),
        globalKeys: adapter.globalKeys,
        createParser: (stream) => adapter.createParser(stream),
        decode: (record) => adapter.decode(record),
        readDocument: (stream, text) => adapter.readDocument(stream, text),
      });
    return adapter && formats.get(adapter);
  };
}

/** What keeps a data folder's forgotten history out of transcripts. */
export function forgetFilterOf(data: string): ForgetFilter {
  return ForgetFilter.read({ paths: { data }, formats: formatsOf(loadedAdapter) });
}
