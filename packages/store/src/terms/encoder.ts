import { Indexer } from "../postings/indexer.js";

/** What `BatchBuilder` splits texts with. While it is held, its thread remembers the stems of the words that it met. */
export class TermEncoder {
  #indexer: Indexer | undefined;

  /** @internal */
  get indexer(): Indexer {
    this.#indexer ??= Indexer.shared();
    return this.#indexer;
  }
}
