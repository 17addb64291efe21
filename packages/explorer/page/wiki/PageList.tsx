import { ListTree } from "lucide-react";
import { useState } from "react";
import type { ResultOf } from "../api/routes";
import { linkTo } from "../app/address";

type Pages = ResultOf<"wiki/pages">["pages"];

const GROUPS: Readonly<Record<string, string>> = {
  topic: "Topics",
  entity: "Entities",
  other: "Other pages",
};

/** On a narrow screen it is folded away, and folds again when a page is chosen. */
export function PageList({ pages, current }: { pages: Pages; current: string | undefined }) {
  const [isOpen, setOpen] = useState(false);
  const byTitle = Map.groupBy(pages, ({ title }) => title);
  const groups = [
    ...Map.groupBy(
      pages.toSorted((a, b) => Number(b.type === "index") - Number(a.type === "index")),
      ({ type }) => GROUPS[type] ?? "",
    ),
  ].sort(([a], [b]) => a.localeCompare(b));

  function entry({ page, title }: Pages[number]) {
    // Paths share their starts, so the file's name comes first. Pages with one title differ only in their own paths.
    const [, folder, name = title] = /^(\S*\/)([^/]+)$/.exec(title) ?? [];
    const notes = [folder, byTitle.get(title)?.length !== 1 && page].filter(Boolean);
    const { href, onClick } = linkTo({ view: "wiki", page });
    return (
      <a
        key={page}
        href={href}
        onClick={(event) => {
          setOpen(false);
          onClick(event);
        }}
        aria-current={page === current ? "page" : undefined}
        data-item
      >
        {name} {notes.length > 0 && <small>{notes.join(" · ")}</small>}
      </a>
    );
  }
  return (
    <nav aria-label="Pages" data-open={isOpen}>
      <button
        type="button"
        className="button narrow-only"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <ListTree />
        All pages
      </button>
      {groups.map(([group, own]) => (
        <div key={group}>
          {group && <p className="caption">{group}</p>}
          {own.map(entry)}
        </div>
      ))}
    </nav>
  );
}
