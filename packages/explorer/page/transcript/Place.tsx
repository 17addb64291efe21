import type { TurnDetail } from "@backtrail/memory";
import { Link2 } from "lucide-react";
import { createContext, type ReactNode, use } from "react";
import { ActionButton, copy } from "../kit/controls";
import { permalink } from "./reading";

/** The turn that is being rendered. */
interface OpenTurn {
  turn: TurnDetail;
  /** The refs of the places that the reader was sent to. */
  hits: readonly string[];
  /** Differs each time that the reader is sent somewhere. */
  visit: string;
  loadAll(): void;
}

export const TurnContext = createContext<OpenTurn | null>(null);
export const useTurn = () => use(TurnContext) as OpenTurn;

/** True within the place that the reader was sent to, where no text is cut short. */
export const IsHitContext = createContext(false);

/** A piece of a turn that has an address of its own. */
export function Place({
  at,
  className = "",
  children,
}: {
  at: string;
  className?: string;
  children: ReactNode;
}) {
  const isHit = useTurn().hits.includes(at);
  return (
    <div className={`place ${className}`} data-place={at} data-hit={isHit || undefined} tabIndex={-1}>
      <IsHitContext value={isHit}>{children}</IsHitContext>
      <span className="permalink">
        <ActionButton
          icon={Link2}
          label="Copy a link to this"
          done="Copied"
          run={() => copy(permalink({ transcript: at }))}
          isIconOnly
        />
      </span>
    </div>
  );
}
