/** Keywords, and the names that code in any language gives to what it passes along. */
const COMMON_WORDS = new Set(
  `return nil null none undefined true false if else elif end fi done do then for while break continue pass try catch
  finally except throw raise new err error e ok some self this await async default case switch match let const var fn
  func function def pub use super result value data res ctx string int bool void div span test cfg derive debug clone
  override i 0 1`.split(/\s+/),
);

/** Whether a line could tell one edit from another. `return nil` and `} else {` could not. */
export function isDistinctive(line: string): boolean {
  const words = line.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  return words.some((word) => !COMMON_WORDS.has(word));
}
