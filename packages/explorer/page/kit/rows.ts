import { useWindowVirtualizer } from "@tanstack/react-virtual";
import { useLayoutEffect, useRef, useState } from "react";

interface RowOptions {
  count: number;
  height: number;
  overscan: number;
  getItemKey?: (index: number) => string | number;
}

/** A long list that scrolls with the window, and of which only the rows in view exist. */
export function useRows({ height, ...options }: RowOptions) {
  const list = useRef<HTMLDivElement>(null);
  const [scrollMargin, setScrollMargin] = useState(0);
  useLayoutEffect(() => {
    const measure = () =>
      setScrollMargin(Math.round((list.current?.getBoundingClientRect().top ?? 0) + scrollY));
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(document.body);
    return () => observer.disconnect();
  }, []);
  const virtualizer = useWindowVirtualizer({
    ...options,
    estimateSize: () => height,
    scrollMargin,
    useFlushSync: false,
  });
  const rows = virtualizer.getVirtualItems();
  // Rows stay in the flow, so one that grows never overlaps the next.
  const style = {
    height: virtualizer.getTotalSize(),
    paddingTop: (rows[0]?.start ?? scrollMargin) - scrollMargin,
  };
  return { virtualizer, rows, listProps: { ref: list, className: "rows", style } };
}
