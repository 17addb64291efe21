import { parseWikiRef } from "@backtrail/schema";
import { type ComponentProps, type MouseEvent, useMemo, useSyncExternalStore } from "react";
import { enterPlace, rememberPlace } from "./place";

/** The state of the page, all of which is in the URL's query. */
export type Address = Readonly<Record<string, string | undefined>>;

const listeners = new Set<() => void>();
const notify = () => {
  for (const listener of listeners) listener();
};
history.scrollRestoration = "manual";
addEventListener("pagehide", rememberPlace);
addEventListener("popstate", () => {
  rememberPlace();
  enterPlace();
  notify();
});

function push(address: Address): void {
  rememberPlace();
  history.pushState(null, "", hrefOf(address));
  enterPlace();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const currentAddress = (): Address => Object.fromEntries(new URLSearchParams(location.search));

export function useAddress(): Address {
  const search = useSyncExternalStore(subscribe, () => location.search);
  return useMemo(() => Object.fromEntries(new URLSearchParams(search)), [search]);
}

export function hrefOf(address: Address): string {
  const query = new URLSearchParams(
    Object.entries(address).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  // These characters need no escaping in a URL's query, and a ref is easier to read with them left in.
  return query.size > 0 ? `?${query}`.replace(/%(?:2F|3A|2C)/g, decodeURIComponent) : location.pathname;
}

/** Goes to another place, from its top. */
export function go(address: Address): void {
  push(address);
  scrollTo(0, 0);
  notify();
}

/** Changes the state of this place. `replace` is for steps too small to go back to, such as a key press. */
export function change(changes: Address, { replace = false } = {}): void {
  const address = { ...currentAddress(), ...changes };
  if (replace) history.replaceState(history.state, "", hrefOf(address));
  else push(address);
  notify();
}

/** Where a ref, a link or a session's id opens. */
export function addressOf(ref: string, highlight?: string): Address {
  return parseWikiRef(ref) ? { view: "wiki", page: ref, highlight } : { transcript: ref, highlight };
}

const LONGEST_QUOTE = 300;

/** As `addressOf`, at the lines that a summary was drawn from. A ref names only the whole part, such as a long plan. */
export const addressOfQuote = (ref: string, summary: string): Address => ({
  ...addressOf(ref),
  quote: summary.slice(0, LONGEST_QUOTE),
});

export const isRef = (text: string) => /^(?:backtrail|claude-history):\/\/\S+$/.test(text.trim());

/** A list in one parameter. A name may itself hold a comma. */
export const joinList = (names: readonly string[]) =>
  names.map((name) => name.replace(/[%,]/g, encodeURIComponent)).join(",");
export const splitList = (text = "") =>
  text.split(",").flatMap((name) => name.replace(/%(?:25|2C)/g, decodeURIComponent) || []);

/** Makes an `a` of HTML or SVG go to an address without loading the page anew. */
export function linkTo(to: Address) {
  return {
    href: hrefOf(to),
    onClick(event: MouseEvent<HTMLElement | SVGElement>) {
      if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      // Safari does not focus a link that is clicked, and the way back leads to what had the focus.
      event.currentTarget.focus({ preventScroll: true });
      const isInMenu = event.currentTarget.closest("nav, aside");
      go(to);
      // A row that the next place has too would keep the focus, far below where the reader now is.
      if (!isInMenu) document.querySelector("main")?.focus({ preventScroll: true });
    },
  };
}

export function Link({ to, ...rest }: { to: Address } & Omit<ComponentProps<"a">, "href" | "onClick">) {
  return <a {...rest} {...linkTo(to)} />;
}
