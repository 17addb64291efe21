import { ChevronRight, type LucideIcon } from "lucide-react";
import { type ReactNode, use, useReducer, useState } from "react";
import { counted } from "../kit/format";
import { coloured } from "../text/Code";
import { ReadingContext } from "./reading";

interface FoldProps {
  id: string;
  icon: LucideIcon;
  label: string;
  note?: string;
  marks?: ReactNode;
  isHit?: boolean;
  /** Whether this fold shows even when the reader has hidden the steps. */
  isLandmark?: boolean;
  children: ReactNode;
}

/** One line that opens. Its content is not rendered until then. */
export function Fold({
  id,
  icon: Icon,
  label,
  note,
  marks,
  isHit = false,
  isLandmark = false,
  children,
}: FoldProps) {
  const { agentId, steps, opened } = use(ReadingContext);
  const [, render] = useReducer((count: number) => count + 1, 0);
  if (steps === "hidden" && !isHit && !isLandmark) return null;
  const key = `${agentId} ${id} ${steps} ${isHit}`;
  const isOpen = opened.get(key) ?? (isHit || steps === "open");
  function toggle() {
    opened.set(key, !isOpen);
    render();
  }
  return (
    <div className="fold" data-landmark={isLandmark}>
      <button type="button" aria-expanded={isOpen} onClick={toggle}>
        <ChevronRight className="chevron" />
        <Icon />
        <b>{label}</b> <span className="one-line">{note?.slice(0, 200)}</span> {marks}
      </button>
      {isOpen && (
        <div className="fold-body" data-hit={isHit || undefined}>
          {children}
        </div>
      )}
    </div>
  );
}

const FIRST_LINES = /^(?:.*\n){24}/;
const FIRST_CHARACTERS = 3000;

interface LongTextProps {
  text: string;
  isWhole?: boolean;
  className?: "code" | "plain";
  language?: string;
}

/** Text of any length, of which a screenful shows at first. */
export function LongText({ text, isWhole = false, className = "code", language }: LongTextProps) {
  const [showsAll, setShowsAll] = useState(false);
  const head = text.slice(0, FIRST_CHARACTERS);
  const start = FIRST_LINES.exec(head)?.[0] ?? head;
  const isCut = !isWhole && !showsAll && text.length > start.length * 1.25;
  return (
    <>
      <pre className={className}>{coloured((isCut ? start : text).trimEnd(), language)}</pre>
      {isCut && (
        <button type="button" className="link" onClick={() => setShowsAll(true)}>
          Show {counted(text.length - start.length, "more character")}
        </button>
      )}
    </>
  );
}
