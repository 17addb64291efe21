import { type RefObject, useEffect } from "react";

/**
 * When the focused element goes or is disabled, gives the focus to the nearest element around it that is still there.
 * The browser would drop it on the body, where a screen reader loses its place.
 */
export function useKeptFocus(main: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    let around: EventTarget[] = [];
    const onFocus = (event: FocusEvent) => {
      around = event.composedPath().slice(1);
    };
    const keep = () => {
      if (!document.activeElement?.matches("body, :disabled")) return;
      const nearest =
        around.find(
          (each): each is HTMLElement => each instanceof HTMLElement && !!main.current?.contains(each),
        ) ?? main.current;
      if (nearest && !nearest.hasAttribute("tabindex")) nearest.tabIndex = -1;
      nearest?.focus({ preventScroll: true });
    };
    const observer = new MutationObserver(keep);
    observer.observe(document.body, { childList: true, subtree: true, attributeFilter: ["disabled"] });
    addEventListener("focusin", onFocus);
    keep();
    return () => {
      observer.disconnect();
      removeEventListener("focusin", onFocus);
    };
  }, [main]);
}
