import { useEffect, useEffectEvent, useState } from "react";

/** Text that is typed at once and committed after a pause, and that follows the committed value on back and forward. */
export function useDraft(committed: string, commit: (text: string) => void, pauseMs: number) {
  const [draft, setDraft] = useState(committed);
  const send = useEffectEvent(commit);
  useEffect(() => setDraft(committed), [committed]);
  useEffect(() => {
    if (draft === committed) return;
    const timer = setTimeout(() => send(draft), pauseMs);
    return () => clearTimeout(timer);
  }, [draft, committed, pauseMs]);
  return [draft, setDraft] as const;
}
