import { basename } from "node:path";
import { times } from "../../history/random.js";
import { Story } from "../../history/story.js";

export interface Query {
  group: "rare" | "common" | "phrase" | "prefix" | "filter" | "question" | "misspelt";
  text: string;
  filters: Partial<Record<"project" | "cwd" | "provider" | "kind" | "since", string>>;
}

/** What a history is made of, the commonest first. */
export interface Vocabulary {
  ranked: readonly string[];
  draw(): string;
  cwds: readonly string[];
}

/** That of the history which seed 1 writes. */
export function generatedVocabulary(): Vocabulary {
  const { text, projects } = new Story(1, 0);
  return { ranked: text.vocabulary, draw: () => text.word(), cwds: projects.map(({ cwd }) => cwd) };
}

/** Four queries of each group. */
export function queryMix(vocabulary: Vocabulary, needle = ""): Query[] {
  const ranked = (rank: number) => vocabulary.ranked[rank % vocabulary.ranked.length] ?? "";
  const drawn = (count: number) => times(count, vocabulary.draw).join(" ");
  const swapped = (word: string) => word.replace(/(?<=^..)(.)(.)/, "$2$1");
  const [busiest = "", next = busiest] = vocabulary.cwds;
  const group = (group: Query["group"], texts: string[]) =>
    texts.map((text) => ({ group, text, filters: {} }));
  return [
    ...group("rare", [
      needle || ranked(100_000),
      ranked(5000),
      ranked(20_000),
      `${ranked(8000)} ${ranked(9000)}`,
    ]),
    // "the" and "file" are the commonest words, with and without stop words.
    ...group("common", ["the", "file", "test error", "retry limit"]),
    ...group("phrase", ['"npm run build"', '"file test"', '"updated successfully"', '"cache token" timeout']),
    ...group("prefix", ["migrat*", "con*", `${ranked(200).slice(0, 3)}*`, "dead* rollback"]),
    { group: "filter", text: "timeout deploy", filters: { project: basename(busiest) } },
    { group: "filter", text: "error", filters: { since: "30d" } },
    { group: "filter", text: "database migration", filters: { provider: "codex", kind: "prompt" } },
    { group: "filter", text: "file config", filters: { cwd: next, kind: "toolResult" } },
    ...group("misspelt", [
      swapped(ranked(3000)),
      "databse migartion",
      "conection timeout",
      "why did the tset fial",
    ]),
    ...group("question", [
      "why did the webhook retry queue deadlock after the deploy",
      "how did we change the test config file error message",
      `when did we ${drawn(3)} in the ${drawn(2)}`,
      `why is the ${drawn(4)} not ${drawn(2)}`,
    ]),
  ];
}

/** Text like the history's own. */
export function sampleProse(length: number): string {
  return new Story(1, 0).text.prose(length);
}
