import { stringOf } from "./input.js";

/** The pages that a search's result lists, as Claude Code's `Links:` lines, Gemini CLI's numbered sources or as Markdown links. */
export function linksOf(text: string): { url: string; title: string }[] {
  const titles = new Map<string, string>();
  for (const [, list = ""] of text.matchAll(/^Links: (\[[^\n]*)$/gm)) {
    for (const link of parseLinks(list)) {
      const url = stringOf(link?.url);
      if (url) titles.set(url, stringOf(link?.title) ?? "");
    }
  }
  for (const [, title = "", url = ""] of text.matchAll(/^\[\d+\] (.{0,300}) \((https?:\/\/\S+)\)$/gm))
    titles.set(url, title);
  if (titles.size === 0) {
    for (const [, title = "", url = ""] of text.matchAll(
      /\[([^[\]\n]*)\]\((https?:\/\/(?:[^\s()]|\([^\s()]*\))+)\)/g,
    )) {
      titles.set(url, title);
    }
  }
  return Array.from(titles, ([url, title]) => ({ url, title }));
}

function parseLinks(list: string): (Record<string, unknown> | null)[] {
  try {
    return JSON.parse(list);
  } catch {
    // The client may have cut the line.
    return [];
  }
}
