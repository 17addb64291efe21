import { type Scanner, type Span, shifted } from "../span.js";
import { endOf, matchAt } from "../sticky.js";
import { assigned } from "./assignments.js";
import { defaulted } from "./defaults.js";
import { hasLeadIn, introduced } from "./lead-ins.js";
import type { NameInText } from "./literals.js";
import { type Sensitivity, sensitivityOf, TELLING_WORD } from "./names.js";
import { elementText, paired } from "./pairs.js";
import { secretsInLiteral } from "./values.js";

const NAME_START = /(?<=(?<![\w.-])([\w.-]{0,64}))/y;
const NAME_END = /[\w.-]{0,48}/y;
/** Names that prose and prompts write as several words. */
const FIRST_WORD = /(?<=\b((?:api|secret|access|private|license|seed|recovery) |[?&]))/iy;
/** What follows a name wherever a value is tied to it by punctuation, escaped or not. */
const TIE =
  /[\\"'`*\])} \t]{0,32}(?:[:=>{[]|\\t|\?[?:=]|\|[| ]|<[-/]|\/\/ |\.(?:unwrap_or|orElse|getOrElse)|(?<=["')\]] )or )|\\*["'],|-[^\s}]{1,200}\}| (?:&?[Ss]tr\w* ?=)/y;
const MOST_REMEMBERED = 4096;

/** Finds secrets by the name that they are given, whatever ties the two together. */
export function namedScanner(): Scanner {
  // No value is tied to a name by `+`, `/` or `;`. Leaving those out here spares base64 and paths a closer look.
  const word = new RegExp(`(?:${TELLING_WORD}|identified)(?![\\w.-]{41})(?![\\w.-]*[+/;])`, "gi");
  const known = new Map<string, Sensitivity | null>();

  function classified(name: string): Sensitivity | null {
    let sensitivity = known.get(name);
    if (sensitivity !== undefined) return sensitivity;
    if (known.size >= MOST_REMEMBERED) known.clear();
    sensitivity = /^identified$/i.test(name) ? "password" : sensitivityOf(name);
    // A slice would keep its whole line in memory.
    known.set([...name].join(""), sensitivity);
    return sensitivity;
  }

  function nextPlace(text: string, from: number): NameInText | null {
    word.lastIndex = from;
    for (let match = word.exec(text); match; match = word.exec(text)) {
      const head = matchAt(NAME_START, text, match.index)?.[1];
      let end = endOf(NAME_END, text, match.index);
      word.lastIndex = Math.max(word.lastIndex, end);
      if (head === undefined) continue;
      let start = match.index - head.length;
      // The `n` of a written-out `\n` is no part of the name, nor is a diff's minus or a sentence's full stop.
      if (text[start - 1] === "\\") start += /^(?:[nrtbf]|u[\da-fA-F]{4})/.exec(head)?.[0].length ?? 0;
      if (text[start] === "-" && /^-[A-Z\d]+_/.test(text.slice(start, end))) start++;
      while (text[end - 1] === ".") end--;
      const bare = text.slice(start, end);
      const first = /^(?:key|sig|phrase|token)$/i.test(bare) ? matchAt(FIRST_WORD, text, start)?.[1] : "";
      const name = (first ?? "") + bare;
      const sensitivity = classified(name);
      if (sensitivity && !text.endsWith("REDACTED:", start)) return { name, sensitivity, start, end };
    }
    return null;
  }

  const isTied = (text: string, place: NameInText) =>
    matchAt(TIE, text, place.end) !== null || hasLeadIn(text, place);

  return {
    mayHoldSecret(text) {
      for (let place = nextPlace(text, 0); place; place = nextPlace(text, place.end))
        if (isTied(text, place)) return true;
      return false;
    },
    scan(text) {
      const spans: Span[] = [];
      let from = 0;
      for (let place = nextPlace(text, 0); place; place = nextPlace(text, from)) {
        from = place.end;
        // Going on after each find keeps the scan linear.
        for (const span of isTied(text, place) ? valuesOf(text, place) : []) {
          spans.push(span);
          from = Math.max(from, span.end);
        }
      }
      return spans;
    },
  };
}

function valuesOf(text: string, place: NameInText): Span[] {
  if (/^identified$/i.test(place.name)) return introduced(text, place) ?? [];
  const element = elementText(text, place);
  if (element) return shifted(secretsInLiteral(place.name, text.slice(...element)), element[0]);
  return (
    defaulted(text, place) ?? assigned(text, place) ?? paired(text, place) ?? introduced(text, place) ?? []
  );
}
