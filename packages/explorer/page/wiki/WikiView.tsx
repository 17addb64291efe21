import type { Element } from "hast";
import { BookOpen } from "lucide-react";
import { type ComponentProps, createElement, useEffect, useMemo, useRef } from "react";
import type { Components } from "react-markdown";
import { useApi, useWrite } from "../api/queries";
import type { ResultOf } from "../api/routes";
import { type Address, addressOfQuote, isRef, Link, useAddress } from "../app/address";
import { Title } from "../kit/labels";
import { Empty, Loaded, withCode } from "../kit/states";
import { useHighlights } from "../text/highlights";
import { Markdown, SafeLink, textOf } from "../text/Markdown";
import { byWords } from "../text/matcher";
import { claimAt, withSourceLinks } from "./citations";
import { PageList } from "./PageList";
import "./wiki.css";

const FOR_PROGRAMS = /^---\r?\n[\s\S]*?\n---|^<!--[\s\S]*?-->|\[\d{4}-\d\d-\d\d \w+:[\w-]+\] /g;

export default function WikiView() {
  const address = useAddress();
  return (
    <Loaded query={useApi("wiki/pages", {})}>
      {({ pages }) => (pages.length === 0 ? <NoWiki /> : <Wiki pages={pages} address={address} />)}
    </Loaded>
  );
}

function NoWiki() {
  const build = useWrite("wiki/build");
  return (
    <>
      <Title>Wiki</Title>
      <Empty icon={BookOpen} title="There is no wiki yet">
        <p>It gathers your history into pages whose every line cites its turn.</p>
        <button
          type="button"
          className="button"
          aria-disabled={build.isPending}
          onClick={() => build.isPending || build.mutate({})}
        >
          {build.isPending ? "Building the wiki…" : "Build the wiki"}
        </button>
        <p role="status" className={build.error ? "problem" : undefined}>
          {build.isSuccess
            ? "Your history holds nothing to write about yet."
            : withCode(build.error?.message ?? "")}
        </p>
      </Empty>
    </>
  );
}

function Wiki({ pages, address }: { pages: ResultOf<"wiki/pages">["pages"]; address: Address }) {
  const query = useApi("wiki/show", { page: address.page ?? "index.md" });
  return (
    <div className="page wiki">
      <PageList pages={pages} current={query.data?.page} />
      <Loaded query={query}>{(shown) => <Page key={shown.page} shown={shown} address={address} />}</Loaded>
    </div>
  );
}

/** As GitHub makes them, since the pages link to each other's headings that way. */
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M} _-]/gu, "")
    .replaceAll(" ", "-");

function componentsFor(page: string, text: string): Components {
  const lines = text.split("\n");
  const block = ({ node, children }: ComponentProps<"p"> & { node?: Element }) =>
    createElement(
      node?.tagName ?? "p",
      {
        "data-line": node?.position?.start.line,
        "data-anchor": node?.tagName.startsWith("h") ? anchorOf(textOf(node)) : undefined,
      },
      children,
    );
  return {
    ...Object.fromEntries(["h1", "h2", "h3", "h4", "p", "li", "tr"].map((tag) => [tag, block])),
    a({ href = "", node, children }) {
      if (isRef(href)) {
        const isOfPart = href.includes("/turn/");
        const claim = isOfPart ? claimAt(lines, node?.position?.start.line ?? 0) : "";
        return <Link to={addressOfQuote(href, claim)}>{children}</Link>;
      }
      const isPage = /^(?:[^:/][^:]*\.md)?(?:#.*)?$/.test(href);
      if (!isPage) return <SafeLink href={href}>{children}</SafeLink>;
      const { pathname, hash } = new URL(href, `https://wiki.invalid/${encodeURI(page)}`);
      const [path, heading] = [pathname, hash].map(
        (part) => new URLSearchParams(`=${part.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("") ?? "",
      );
      return <Link to={{ view: "wiki", page: path, heading }}>{children}</Link>;
    },
  };
}

function Page({
  shown: { page, title, markdown, line },
  address: { heading, highlight },
}: {
  shown: ResultOf<"wiki/show">;
  address: Address;
}) {
  const article = useRef<HTMLElement>(null);
  // Front matter, comments and sessions' ids are for programs. Their lines stay, so that a ref's line number holds.
  const text = withSourceLinks(markdown).replace(FOR_PROGRAMS, (hidden) => hidden.replace(/[^\n]/g, ""));
  const components = useMemo(() => componentsFor(page, text), [page, text]);
  useHighlights(
    article,
    useMemo(() => (highlight ? byWords(highlight) : null), [highlight]),
  );
  useEffect(() => {
    const blocks = [...(article.current?.querySelectorAll<HTMLElement>("[data-line]") ?? [])];
    const target = heading
      ? blocks.find(({ dataset }) => dataset.anchor === heading)
      : blocks.findLast(({ dataset }) => Number(dataset.line) <= (line ?? 0));
    target?.scrollIntoView();
  }, [heading, line]);
  return (
    <article ref={article}>
      <title>{`${title} · Backtrail`}</title>
      <Markdown text={text} components={components} />
    </article>
  );
}
