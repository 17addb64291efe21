/** Something in a query that may name a thing, as it was typed. */
export type Identifier =
  | { type: "id"; text: string; mayBeCommit: boolean }
  | {
      type: "pullRequest";
      text: string;
      number: number;
      /** Such as `owner/name`, where it was given. */
      repository: string | undefined;
    };

const MOST = 8;
const LONGEST_QUERY = 2000;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const ADDRESS = /([\w.-]+\/[\w.-]+)\/(?:-\/)?(?:pull|pull-requests|merge_requests)\/(\d+)\S*/g;
/** Among other words, `#12` is as likely an issue or a step. */
const NUMBER = /^#(\d+)$|\b(?:PR|MR|(?:pull|merge) request) ?[#!]?(\d+)\b|([\w.-]+\/[\w.-]+)#(\d+)\b/gi;

/** The ids of sessions and commits, and the pull requests, that a query may name. What it excludes is passed over. */
export function identifiersIn(query: string): Identifier[] {
  // Most queries have none, and the patterns are slow to compile.
  if (!/\d|[a-f]{7}/i.test(query)) return [];
  const text = query
    .slice(0, LONGEST_QUERY)
    .replace(/(?<!\S)-\S+/g, "")
    .trim();
  const addresses = Array.from(text.matchAll(ADDRESS), ([typed, repository, number]) => ({
    text: typed,
    repository,
    number: Number(number),
  }));
  const numbers = Array.from(text.matchAll(NUMBER), ([typed, alone, labelled, repository, own]) => ({
    text: typed,
    repository,
    number: Number(alone ?? labelled ?? own),
  }));
  const words = text.replace(ADDRESS, "").match(/[\w-]{7,}/g) ?? [];
  const ids = words
    .map((word) => UUID.exec(word)?.[0].toLowerCase() ?? word)
    .filter((word) => /\d|^[a-f]+$/.test(word))
    .map((word): Identifier => ({ type: "id", text: word, mayBeCommit: /^[\da-f]{7,64}$/i.test(word) }));
  return [
    ...[...addresses, ...numbers].map((each): Identifier => ({ type: "pullRequest", ...each })),
    ...ids,
  ].slice(0, MOST);
}
