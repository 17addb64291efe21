/** V8 compiles straight to machine code for a text of this length. */
const LONG_TEXT = " ".repeat(1000);

/**
 * A regular expression of thousands of characters. For a short text V8 would first make bytecode, which takes ten times
 * as long for so large a pattern, and every command that meets a new prompt would wait for that.
 */
export function largePattern(source: string, flags: string): Pick<RegExp, "test"> {
  let pattern: RegExp | undefined;
  return {
    test(text) {
      if (!pattern) {
        pattern = new RegExp(source, flags);
        pattern.test(LONG_TEXT);
      }
      return pattern.test(text);
    },
  };
}
