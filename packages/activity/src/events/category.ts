const CATEGORIES: readonly [category: string, pattern: RegExp][] = [
  [
    "research",
    /(?:^|\.)(?:arxiv\.org|doi\.org|acm\.org|ieee\.org|nature\.com|openreview\.net|semanticscholar\.org|aclanthology\.org|ncbi\.nlm\.nih\.gov)$|^scholar\./,
  ],
  [
    "docs",
    /^(?:docs?|developers?|learn|api|man)\.|(?:^|\.)(?:readthedocs\.(?:io|org)|docs\.rs|pkg\.go\.dev|nodejs\.org)$/,
  ],
  ["blog", /^blogs?\.|(?:^|\.)(?:medium\.com|substack\.com|dev\.to|hashnode\.dev)$/],
  ["news", /^news\.|(?:^|\.)(?:lwn\.net|arstechnica\.com|theregister\.com|reuters\.com)$/],
  [
    "reference",
    /(?:^|\.)(?:github\.com|gitlab\.com|stackoverflow\.com|stackexchange\.com|wikipedia\.org|npmjs\.com|pypi\.org|crates\.io|rfc-editor\.org|w3\.org)$/,
  ],
];

/** What kind of site a page is on, by its host. */
export function categoryOf(url: string): string {
  const host = /^[a-z]+:\/\/(?:[^/@]*@)?([^/:?#]+)/i.exec(url)?.[1]?.toLowerCase() ?? "";
  return CATEGORIES.find(([, pattern]) => pattern.test(host))?.[0] ?? "other";
}
