import { useEffect, useEffectEvent, useState } from "react";

/** Text that is typed at once and committed after a pause, and that follows the committed value on back and forward. */
export function useDraft(committed: string, commit: (text: string) => void, pauseMs: number) {
  const [draft, setDraft] = useState(committed);
  const send = useEffectEvent(commit);
  // An effect would follow one render late, and meanwhile the old draft could be committed as if it had been typed.
  const [followed, setFollowed] = useState(committed);
  if (followed !== committed) {
    setFollowed(committed);
    setDraft(committed);
  }
  useEffect(() => {
    if (draft === committed) return;
    const timer = setTimeout(() => send(draft), pauseMs);
    return () => clearTimeout(timer);
  }, [draft, committed, pauseMs]);
  return [draft, setDraft] as const;
}
