import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useIsIndexing } from "../api/queries";
import { type Address, change, joinList, Link, splitList, useAddress } from "../app/address";
import { grouped } from "../kit/format";
import { Details } from "../kit/labels";
import { Loaded } from "../kit/states";

export interface OfProject {
  project: string;
}

export const FIRST_ITEMS = 6;

interface SectionProps<Value> {
  title: string;
  query: UseQueryResult<Value>;
  /** What it says when it has no items. */
  none: string;
  /** What follows all the items, such as a link to older ones. */
  footer?: ReactNode;
  /** It shows every item that it is given. */
  isWhole?: boolean;
  children(value: Value): ReactNode[];
}

/** A list that shows its first items, and all of them while `open` in the address names it. */
export function Section<Value>({ title, query, none, footer, isWhole, children }: SectionProps<Value>) {
  const open = splitList(useAddress().open);
  const isIndexing = useIsIndexing();
  return (
    <section aria-label={title} aria-busy={query.isPlaceholderData}>
      <h3>{title}</h3>
      <Loaded query={query}>
        {(value) => {
          const items = children(value);
          if (items.length === 0)
            return <p className="quiet">{isIndexing ? "Reading your history…" : none}</p>;
          const isCut = !isWhole && items.length > FIRST_ITEMS && !open.includes(title);
          return (
            <>
              <ul>{isCut ? items.slice(0, FIRST_ITEMS) : items}</ul>
              {isCut ? (
                <button
                  type="button"
                  className="link"
                  onClick={() => change({ open: joinList([...open, title]) }, { replace: true })}
                >
                  Show {grouped(items.length - FIRST_ITEMS)} more
                </button>
              ) : (
                footer
              )}
            </>
          );
        }}
      </Loaded>
    </section>
  );
}

interface ItemProps {
  /** Its evidence. */
  to: Address;
  text: ReactNode;
  note?: ReactNode;
  /** Small facts, on one line. */
  children: ReactNode;
}

export function Item({ to, text, note, children }: ItemProps) {
  return (
    <li>
      <Link to={to} className="said clamped" data-item>
        {text}
      </Link>
      {note && <p className="note clamped">{note}</p>}
      <Details>{children}</Details>
    </li>
  );
}
