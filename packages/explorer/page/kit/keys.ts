import { useEffect, useEffectEvent } from "react";

/** Runs a handler when its key is pressed outside a text box. The handlers of a view win over those of the page. */
export function useKeys(handlers: Record<string, () => void>, scope: "page" | "view" = "page"): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const box =
      event.target instanceof HTMLElement ? event.target.closest<HTMLElement>("input, select") : null;
    const handler = box
      ? event.key === "Escape" && (() => box.closest("main")?.focus({ preventScroll: true }))
      : handlers[event.key];
    if (!handler || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    handler();
  });
  useEffect(() => {
    const target: GlobalEventHandlers = scope === "view" ? document : window;
    target.addEventListener("keydown", onKey);
    return () => target.removeEventListener("keydown", onKey);
  }, [scope]);
}

/** Steps through the elements that are marked `data-item`. Returns whether there was one to go to. */
export function moveFocus(step: 1 | -1): boolean {
  const items = [...document.querySelectorAll<HTMLElement>("[data-item]")];
  const at = items.indexOf(document.activeElement as HTMLElement);
  const next = at < 0 ? items.find((item) => item.getBoundingClientRect().top > 0) : items[at + step];
  next?.focus();
  return next !== undefined;
}
