const KEY_BYTES = 6;
const VALUE_BYTES = 3;
const ENTRY_BYTES = KEY_BYTES + VALUE_BYTES;
/** Scanning a resumed ledger this often costs about as much as indexing it. */
const SCANS_BEFORE_INDEXING = 24;

/**
 * A map from 48-bit hashes to 24-bit values that is its own saved form, so that resuming a long
 * transcript to read a few lines rebuilds nothing.
 */
export class Ledger {
  #bytes: Buffer;
  #view: DataView;
  #used: number;
  /** Open addressing; each slot holds an entry's offset plus one. */
  #slots: Int32Array | undefined;
  #scansLeft: number;

  constructor(saved = "") {
    this.#bytes = Buffer.alloc(Math.ceil(saved.length * 0.75) + 64 * ENTRY_BYTES);
    this.#view = viewOf(this.#bytes);
    this.#used = this.#bytes.write(saved, "base64");
    this.#scansLeft = saved === "" ? 0 : SCANS_BEFORE_INDEXING;
  }

  get(key: number): number | undefined {
    const at = this.#find(key);
    return at < 0 ? undefined : this.#valueAt(at);
  }

  /** Returns the value that it replaced. */
  set(key: number, value: number): number | undefined {
    const found = this.#find(key);
    const previous = found < 0 ? undefined : this.#valueAt(found);
    const at = (found < 0 ? this.#append(key) : found) + KEY_BYTES;
    this.#view.setUint16(at, value, true);
    this.#view.setUint8(at + 2, value >>> 16);
    return previous;
  }

  /** Records `key`, or its first unused successor, and returns the one recorded. */
  claim(key: number): number {
    let free = key;
    while (this.#find(free) >= 0) free = (free + 1) % 2 ** 48;
    this.set(free, 0);
    return free;
  }

  save(): string {
    return this.#bytes.toString("base64", 0, this.#used);
  }

  #valueAt(at: number): number {
    return this.#view.getUint32(at + KEY_BYTES - 1, true) >>> 8;
  }

  #find(key: number): number {
    if (!this.#slots && this.#scansLeft-- > 0) return this.#scan(key);
    const slots = this.#slots ?? this.#reindex();
    const low = key | 0;
    const high = (key / 2 ** 32) | 0;
    for (let slot = low & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      const at = (slots[slot] ?? 0) - 1;
      if (at < 0) return -1;
      if (this.#view.getInt32(at, true) === low && this.#view.getUint16(at + 4, true) === high) return at;
    }
  }

  #scan(key: number): number {
    const wanted = Buffer.allocUnsafe(KEY_BYTES);
    wanted.writeUIntLE(key, 0, KEY_BYTES);
    const entries = this.#bytes.subarray(0, this.#used);
    let at = entries.indexOf(wanted);
    while (at > 0 && at % ENTRY_BYTES !== 0) at = entries.indexOf(wanted, at + 1);
    return at;
  }

  #append(key: number): number {
    const at = this.#used;
    if (at + ENTRY_BYTES > this.#bytes.length) {
      this.#bytes = Buffer.concat([this.#bytes], this.#bytes.length * 3);
      this.#view = viewOf(this.#bytes);
    }
    this.#view.setInt32(at, key | 0, true);
    this.#view.setUint16(at + 4, (key / 2 ** 32) | 0, true);
    this.#used += ENTRY_BYTES;
    if (this.#slots) {
      if (this.#used * 2 > this.#slots.length * ENTRY_BYTES) this.#reindex();
      else this.#index(this.#slots, at);
    }
    return at;
  }

  #reindex(): Int32Array {
    const slots = new Int32Array(2 ** Math.ceil(Math.log2((this.#used / ENTRY_BYTES + 32) * 4)));
    for (let at = 0; at < this.#used; at += ENTRY_BYTES) this.#index(slots, at);
    this.#slots = slots;
    return slots;
  }

  #index(slots: Int32Array, at: number): void {
    let slot = this.#view.getInt32(at, true) & (slots.length - 1);
    while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
    slots[slot] = at + 1;
  }
}

function viewOf(bytes: Buffer): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
