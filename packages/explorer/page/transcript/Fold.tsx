import { ChevronRight, type LucideIcon } from "lucide-react";
import { type ReactNode, use, useReducer, useState } from "react";
import { counted } from "../kit/format";
import { coloured } from "../text/Code";
import { IsHitContext, useTurn } from "./Place";
import { ReadingContext } from "./reading";

interface FoldProps {
  /** The refs of the places in it. */
  holds: string[];
  icon: LucideIcon;
  label: string;
  note?: string;
  marks?: ReactNode;
  isOpenAtFirst?: boolean;
  /** Whether this fold shows even when the reader has hidden the steps. */
  isLandmark?: boolean;
  children: ReactNode;
}

/** The folds that the reader has toggled, kept here because a turn out of view does not exist. */
const opened = new Map<string, boolean>();

/** One line that opens. Its content is not rendered until then. */
export function Fold({
  holds,
  icon: Icon,
  label,
  note,
  marks,
  isOpenAtFirst = false,
  isLandmark = false,
  children,
}: FoldProps) {
  const { steps } = use(ReadingContext);
  const { hits, visit } = useTurn();
  const isHit = holds.some((ref) => hits.includes(ref));
  const [, render] = useReducer((count: number) => count + 1, 0);
  if (steps === "hidden" && !isHit && !isLandmark) return null;
  const id = `${label} ${holds[0]}`;
  const key = `${id} ${steps} ${isHit && visit}`;
  const isOpen = opened.get(key) ?? (isHit || isOpenAtFirst || steps === "open");
  function toggle() {
    opened.set(key, !isOpen);
    render();
  }
  return (
    <div className="fold" data-landmark={isLandmark}>
      <button type="button" data-place={id} aria-expanded={isOpen} onClick={toggle}>
        <ChevronRight className="chevron" />
        <Icon />
        <b>{label}</b> <span className="one-line">{note?.slice(0, 200)}</span> {marks}
      </button>
      {isOpen && <div className="fold-body">{children}</div>}
    </div>
  );
}

const FIRST_LINES = /^(?:.*\n){24}/;
const FIRST_CHARACTERS = 3000;

interface LongTextProps {
  text: string;
  className?: "code" | "plain";
  language?: string;
}

/** Text of any length, of which a screenful shows at first. */
export function LongText({ text, className = "code", language }: LongTextProps) {
  const isWhole = use(IsHitContext);
  const [showsAll, setShowsAll] = useState(false);
  const head = text.slice(0, FIRST_CHARACTERS);
  const start = FIRST_LINES.exec(head)?.[0] ?? head;
  const isCut = !isWhole && !showsAll && text.length > start.length * 1.25;
  return (
    <>
      <pre className={className} data-text>
        {coloured((isCut ? start : text).trimEnd(), language)}
      </pre>
      {isCut && (
        <button type="button" className="link" onClick={() => setShowsAll(true)}>
          Show {counted(text.length - start.length, "more character")}
        </button>
      )}
    </>
  );
}
