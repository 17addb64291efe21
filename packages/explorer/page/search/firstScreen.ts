import type { SearchResult, SessionHits } from "@backtrail/memory";
import { startTransition, useEffect, useState } from "react";

/** No heading, hit, or stack of box and summary above them is lower than this, in pixels. */
const LEAST = { above: 160, heading: 44, hit: 28 };

/** The results of a new query that can be in view, and all of them once those are painted. */
export function useFirstScreen({ query, results }: SearchResult): SessionHits[] {
  const [painted, setPainted] = useState(query);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    // A timer that is set in a frame runs after that frame's paint.
    const frame = requestAnimationFrame(() => {
      timer = setTimeout(() => startTransition(() => setPainted(query)));
    });
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, [query]);
  if (painted === query) return results;
  let room = scrollY + innerHeight - LEAST.above;
  return results.filter(({ hits }) => {
    const isInView = room > 0;
    room -= LEAST.heading + hits.length * LEAST.hit;
    return isInView;
  });
}
