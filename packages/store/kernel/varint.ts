// Seven bits a byte, the high ones first. All bytes but the last have their high bit set.

/** Where `readVarint` reads next. */
export let cursor: usize = 0;

export function readFrom(address: usize): void {
  cursor = address;
}

export function readVarint(): i32 {
  let byte: i32 = load<u8>(cursor++);
  let value = byte & 127;
  while (byte > 127) {
    byte = load<u8>(cursor++);
    value = (value << 7) | (byte & 127);
  }
  return value;
}

/** Returns where it ends. */
export function writeVarint(start: usize, value: u32): usize {
  let at = start;
  if (value > 127) {
    for (let shift = ((31 - clz(value)) / 7) * 7; shift > 0; shift -= 7)
      store<u8>(at++, (value >> shift) | 128);
  }
  store<u8>(at, value & 127);
  return at + 1;
}
