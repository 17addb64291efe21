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

const PRIVATE_HOST =
  /^https?:\/\/(?:[^/@]*@)?(?:[\w-]+|[\d.]+|\[[\da-f:]+\]|[^/]+\.(?:local(?:host)?|internal|lan|test|ts\.net|ngrok[\w.-]+|trycloudflare\.com))(?:[:/?]|$)/i;
const HEALTH_PATH =
  /^https?:\/\/[^/]+(?:\/(?:api|v\d+|actuator|-))*\/_*(?:health(?:z|[_-]?check|y)?|ready[z]?|live[z]?|ping|status|version|metrics|up)(?:[/?]|$)/i;
const ENDPOINT =
  /^https?:\/\/(?:api[.-]|[^/]+:\d+|[^/]+\/(?:api\/v\d|graphql|user-attachments\/))|\/\.well-known\//i;
/** With these, curl sends something, or shows no page. */
const PROBING_CURL =
  /\bcurl\b[^|;&\n]* (?:-[a-zA-Z]*I|--head|-[a-zA-Z]*o ?\/dev\/null|-X ?(?:POST|PUT|PATCH|DELETE)|-d|--data\S*)(?=\s|$)/;

/** Whether a command that fetches a URL is testing a server, and so does no research. */
export function isProbe(url: string, command: string): boolean {
  return PRIVATE_HOST.test(url) || HEALTH_PATH.test(url) || PROBING_CURL.test(command);
}

/** Whether a URL is something to read, and no health check, private server or endpoint of an API. */
export function isPage(url: string): boolean {
  return !isProbe(url, "") && !ENDPOINT.test(url);
}
