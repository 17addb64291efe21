import type { Outline, TurnDetail } from "@backtrail/memory";
import { GitFork, Link2, Shrink, Waypoints } from "lucide-react";
import { memo, use, useMemo, useState } from "react";
import { useApi } from "../api/queries";
import { Link } from "../app/address";
import { ActionButton, copy } from "../kit/controls";
import { compact, dayAndClock } from "../kit/format";
import { Badge, Details } from "../kit/labels";
import { Loaded } from "../kit/states";
import { inAndOut } from "../kit/tokens";
import { Markdown } from "../text/Markdown";
import { Block } from "./Block";
import { Fold, LongText } from "./Fold";
import { Images } from "./Images";
import { Place, TurnContext } from "./Place";
import { placesNamed, placesOf, refIn } from "./places";
import { permalink, ReadingContext, refTo } from "./reading";

interface Props {
  outline: Outline["turns"][number];
  /** The ref of the place in this turn that the reader was sent to. */
  hit: string | null;
  /** Differs each time that the reader is sent to this turn. */
  visit: string;
  /** On the last turn that a fork inherited, the ref of that turn in its parent. */
  forkedFrom: string | null;
}

export const Turn = memo(function Turn({ outline, hit, visit, forkedFrom }: Props) {
  const { sessionId, agentId, isFinding } = use(ReadingContext);
  const { turnIndex, tokens, contextUsage } = outline;
  const ref = refTo(sessionId, { agentId, turn: turnIndex });
  const [wantsAll, setWantsAll] = useState(false);
  const brief = useApi("context", { ref });
  const named = useMemo(
    () => (hit && brief.data ? placesNamed(placesOf(brief.data as TurnDetail), hit) : []),
    [brief.data, hit],
  );
  // A hit can lie anywhere in a text that was cut.
  const needsAll = wantsAll || (isFinding && hit !== null) || named.some(({ mayBeCut }) => mayBeCut);
  const full = useApi("context", { ref, full: true }, { enabled: needsAll });
  // A whole turn that nothing needs is not kept up to date.
  const shown = needsAll && (full.data || full.error) ? full : brief;
  const turn = shown.data as TurnDetail | undefined;
  const open = useMemo(
    () => turn && { turn, hits: named.map((place) => place.ref), visit, loadAll: () => setWantsAll(true) },
    [turn, named, visit],
  );

  return (
    <article
      className="turn"
      aria-label={`Turn ${turnIndex}`}
      tabIndex={-1}
      data-abandoned={outline.abandoned}
      data-loading={brief.isPending}
      aria-busy={brief.isPending || full.isLoading}
    >
      <header>
        <Details>
          <b>Turn {turnIndex}</b>
          {dayAndClock(outline.timestamp)}
          {inAndOut(tokens, compact)}
          {contextUsage &&
            `context ${compact(contextUsage.tokens)}${contextUsage.window ? ` of ${compact(contextUsage.window)}` : ""}`}
          {outline.abandoned && <Badge tone="warn">rewound</Badge>}
          {outline.inherited && <Badge>inherited</Badge>}
        </Details>
        <Link
          to={{ view: "causes", of: ref }}
          className="icon"
          title="Causes and effects"
          aria-label={`Causes and effects of turn ${turnIndex}`}
        >
          <Waypoints />
        </Link>
        <ActionButton
          icon={Link2}
          label={`Copy a link to turn ${turnIndex}`}
          done="Copied"
          run={() => copy(permalink({ transcript: ref }))}
          isIconOnly
        />
      </header>
      <Loaded query={shown}>
        {() =>
          open && (
            <TurnContext value={open}>
              <TurnBody turn={open.turn} />
            </TurnContext>
          )
        }
      </Loaded>
      {forkedFrom && (
        <p className="divider">
          <GitFork />
          <span>
            Forked here from <Link to={{ transcript: forkedFrom }}>its parent session</Link>
          </span>
        </p>
      )}
    </article>
  );
});

function TurnBody({ turn }: { turn: TurnDetail }) {
  const { userMessage, compactionSummary, contentBlocks } = turn;
  return (
    <>
      {compactionSummary !== null && (
        <Compaction at={refIn(turn, "compactionSummary")} summary={compactionSummary} />
      )}
      {userMessage !== null && (
        <Place at={refIn(turn, "userMessage")} className="prompt">
          <span className="unseen">Prompt: </span>
          <LongText text={userMessage} className="plain" />
          {userMessage.includes("[image attached]") && <Images at={turn.ref} />}
        </Place>
      )}
      {contentBlocks.map((block, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a turn only grows at its end.
        <Block key={position} block={block} />
      ))}
    </>
  );
}

function Compaction({ at, summary }: { at: string; summary: string }) {
  // Codex often keeps the summary only in encrypted form.
  if (!summary.trim()) {
    return (
      <Place at={at}>
        <p className="divider">
          <Shrink />
          Compacted here. The client kept no readable summary.
        </p>
      </Place>
    );
  }
  return (
    <Fold
      holds={[at]}
      icon={Shrink}
      label="Compacted"
      note="Earlier turns were replaced by this summary"
      isLandmark
    >
      <Place at={at}>
        <Markdown text={summary} />
      </Place>
    </Fold>
  );
}
