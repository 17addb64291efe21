import type { Detector, Scanner, Span } from "./span.js";

/** An escape that can hide a printable ASCII character from the anchors, or start a colour code that parts them. */
const HIDING_ESCAPE = "(?=/|u00(?:[2-7]|1[bB]))";

/** Joins all anchors into one regex, so that text without secrets never reaches JavaScript. */
export function createScanner(detectors: readonly Detector[]): Scanner {
  const conditions = new Map([["\\", [HIDING_ESCAPE]]]);
  for (const [character, condition] of detectors.flatMap(({ anchors }) => Object.entries(anchors))) {
    conditions.set(character, [...(conditions.get(character) ?? []), condition]);
  }
  const branches = [...conditions].map(
    ([character, all]) => `${character.replace(/[.|\\]/, "\\$&")}(?:${all.join("|")})`,
  );
  const trigger = new RegExp(branches.join("|"), "g");

  return {
    mayHoldSecret(text) {
      trigger.lastIndex = 0;
      return trigger.test(text);
    },
    scan(text) {
      trigger.lastIndex = 0;
      if (!trigger.test(text)) return [];
      const spans: Span[] = [];
      // A detector never looks again inside its own find, which keeps the whole scan linear.
      const resumeAt = new Map<Detector, number>();
      do {
        const at = trigger.lastIndex - 1;
        for (const detector of detectors) {
          if (!(text.charAt(at) in detector.anchors) || at < (resumeAt.get(detector) ?? 0)) continue;
          const span = detector.find(text, at);
          if (!span) continue;
          spans.push(span);
          resumeAt.set(detector, span.end);
        }
      } while (trigger.test(text));
      return spans;
    },
  };
}

const SHORTEST = "pwd=abc".length;

/** One scanner that finds what any of several does. */
export function joinScanners(scanners: readonly Scanner[]): Scanner {
  return {
    mayHoldSecret: (text) => scanners.some((scanner) => scanner.mayHoldSecret(text)),
    scan(text) {
      let spans: Span[] = [];
      // Most strings of a record are field names, too short to hold anything.
      if (text.length < SHORTEST) return spans;
      for (const scanner of scanners) {
        const found = scanner.scan(text);
        if (found.length > 0) spans = spans.concat(found);
      }
      return spans;
    },
  };
}
