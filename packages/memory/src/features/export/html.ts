import { defuseMarkers, RECALL_END, RECALL_START } from "@backtrail/schema";
import type { ExportOutline, OutlineEntry } from "./outline.js";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const STYLE = `
:root { color-scheme: light dark; --ink: #1f2328; --soft: #59636e; --line: #d1d9e0; --well: #f6f8fa; --user: #e7f1ff; --bad: #b42318; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6edf3; --soft: #9aa4af; --line: #3d444d; --well: #1c2128; --user: #17304f; --bad: #ff8b80; }
}
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; color: var(--ink); font: 16px/1.55 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; line-height: 1.25; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .15rem 1.2rem; font-size: .9rem; }
dt, small, summary, .label { color: var(--soft); }
dd { margin: 0; }
section { margin-top: 2rem; border-top: 1px solid var(--line); }
section > h2 { font-size: 1rem; }
small { margin-left: .6rem; font-weight: 400; }
.abandoned > div, .abandoned > details { opacity: .65; }
.label { font-size: .8rem; font-weight: 600; }
.typed, .prose { margin: .8rem 0; }
.typed { padding: .5rem .8rem; border-radius: 8px; background: var(--user); }
.typed p { margin: 0; white-space: pre-wrap; }
.label + * { margin-top: 0; }
:is(.prose, .aside) :is(h1, h2, h3) { font-size: 1.05rem; }
details { margin: .3rem 0; padding-left: .7rem; border-left: 3px solid var(--line); }
summary { cursor: pointer; font-size: .9rem; }
.failure { border-color: var(--bad); }
.failure > summary { color: var(--bad); }
code { padding: .1em .3em; border-radius: 4px; background: var(--well); font: .85rem ui-monospace, monospace; }
pre { margin: .5rem 0; padding: .6rem .8rem; border-radius: 6px; background: var(--well); line-height: 1.35; white-space: pre-wrap; }
pre code { padding: 0; }
table { border-collapse: collapse; }
th, td { padding: .2rem .6rem; border: 1px solid var(--line); }
`;

/** One page that runs nothing, loads nothing and links nowhere. */
export async function htmlOf({ title, facts, sections }: ExportOutline): Promise<string[]> {
  const { default: MarkdownIt } = await import("markdown-it");
  const markdown = new MarkdownIt({ breaks: true }).disable(["image", "link", "autolink", "reference"]);
  const { escapeHtml } = markdown.utils;
  const entryOf = ({ kind, label, text = "", listings = [] }: OutlineEntry) => {
    // Rendering turns entities and escapes into characters, which can spell a marker.
    const body =
      (kind === "typed" ? `<p>${escapeHtml(text)}</p>` : defuseMarkers(markdown.render(text))) +
      listings.map((listing) => `<pre><code>${escapeHtml(listing)}</code></pre>`).join("");
    return kind === "typed" || kind === "prose"
      ? `<div class="${kind}"><div class="label">${escapeHtml(label)}</div>${body}</div>\n`
      : `<details class="${kind}"><summary>${escapeHtml(label)}</summary>${body}</details>\n`;
  };
  return [
    `<!doctype html>\n<!-- ${RECALL_START} -->\n<html lang="en">\n<head>\n<meta charset="utf-8">\n`,
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">\n`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">\n',
    `<title>${escapeHtml(title)}</title>\n<style>${STYLE}</style>\n</head>\n<body>\n<h1>${escapeHtml(title)}</h1>\n`,
    `<dl>${facts.map(([name, value]) => `<dt>${name}</dt><dd>${escapeHtml(value)}</dd>`).join("")}</dl>\n`,
    ...sections.flatMap(({ heading, note, isAbandoned, entries }) => [
      `<section${isAbandoned ? ' class="abandoned"' : ""}><h2>${escapeHtml(heading)} <small>${note}</small></h2>\n`,
      ...entries.map(entryOf),
      "</section>\n",
    ]),
    `</body>\n</html>\n<!-- ${RECALL_END} -->`,
  ];
}
