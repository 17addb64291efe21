import type { Element, ElementContent } from "hast";
import { Children, isValidElement, memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { addressOf, isRef, Link } from "../app/address";
import { Boundary } from "../kit/Boundary";
import { Code } from "./Code";
import { INLINE_TAGS } from "./highlights";

/** Longer text is shown plain, because parsing Markdown takes more than linear time on some texts. */
const LONGEST_PARSED = 60_000;
const PLUGINS = [remarkGfm];

export function textOf(node: ElementContent | undefined): string {
  return node?.type === "element"
    ? node.children.map(textOf).join("")
    : node?.type === "text"
      ? node.value
      : "";
}

/** The text that `Markdown` shows, without its marks. */
export function proseOf(markdown: string): string {
  const read = (node: ReactNode): string => {
    if (!isValidElement<{ children?: ReactNode }>(node)) return String(node);
    const text = Children.toArray(node.props.children).map(read).join("");
    return INLINE_TAGS.includes(String(node.type)) ? text : `\n${text}\n`;
  };
  if (markdown.length > LONGEST_PARSED) return markdown;
  try {
    return read(ReactMarkdown({ children: markdown, remarkPlugins: PLUGINS })).trim();
  } catch {
    // What cannot be parsed is shown as it stands.
    return markdown;
  }
}

/** Only refs and web addresses become links. A path or any other scheme stays text. */
export function SafeLink({ href = "", children }: { href?: string; children?: ReactNode }) {
  if (isRef(href)) return <Link to={addressOf(href)}>{children}</Link>;
  if (!/^https?:\/\//i.test(href)) return <span title={href}>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

const COMPONENTS: Components = {
  a: ({ href, children }) => <SafeLink href={href}>{children}</SafeLink>,
  img: ({ alt, src }) => (
    <span className="unloaded">Image not loaded: {[alt, src?.slice(0, 200)].filter(Boolean).join(", ")}</span>
  ),
  input: ({ checked }) => (checked ? "☑" : "☐"),
  pre({ node }) {
    const code = node?.children[0] as Element | undefined;
    const language = /language-([^,\s]+)/.exec(String(code?.properties?.className))?.[1];
    return <Code text={textOf(code).replace(/\n$/, "")} language={language} />;
  },
};

/** HTML in the text is shown as text, and no image is loaded. */
export const Markdown = memo(function Markdown({
  text,
  components,
}: {
  text: string;
  components?: Components;
}) {
  const plain = (
    <div className="plain" data-text>
      {text}
    </div>
  );
  // The wiki's pages are Backtrail's own, and may be long.
  if (text.length > LONGEST_PARSED && !components) return plain;
  return (
    <Boundary fallback={() => plain}>
      <div className="prose" data-text>
        <ReactMarkdown
          remarkPlugins={PLUGINS}
          components={components ? { ...COMPONENTS, ...components } : COMPONENTS}
          urlTransform={(url) => url}
        >
          {text}
        </ReactMarkdown>
      </div>
    </Boundary>
  );
});
