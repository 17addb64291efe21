import type { ContentBlock, Outline, TurnDetail } from "@backtrail/memory";
import type { Location } from "@backtrail/schema";
import { GitFork, Link2, Shrink, Waypoints } from "lucide-react";
import { memo, use, useMemo, useState } from "react";
import { useApi } from "../api/queries";
import { hrefOf, Link } from "../app/address";
import { ActionButton, copy } from "../kit/controls";
import { compact, dayAndClock } from "../kit/format";
import { Badge, Details } from "../kit/labels";
import { Loaded } from "../kit/states";
import { inAndOut } from "../kit/tokens";
import { Markdown } from "../text/Markdown";
import type { Matcher } from "../text/matcher";
import { Block, callsOf, locationOfBlock } from "./Block";
import { Fold, LongText } from "./Fold";
import { Images } from "./Images";
import { ReadingContext, refTo } from "./reading";

interface Props {
  outline: Outline["turns"][number];
  /** The place in this turn that the reader was sent to. */
  hit: Location | null;
  /** Set on the last turn that a fork inherited. */
  forkedFrom: string | null;
}

export const permalink = (ref: string) => new URL(hrefOf({ transcript: ref }), location.href).href;

export const Turn = memo(function Turn({ outline, hit, forkedFrom }: Props) {
  const { sessionId, agentId } = use(ReadingContext);
  const { turnIndex, tokens, contextUsage } = outline;
  const ref = refTo(sessionId, { agentId, turn: turnIndex });
  const [wantsAll, setWantsAll] = useState(false);
  const brief = useApi("context", { ref });
  // A hit can lie anywhere in a result that was cut.
  const isHitCut =
    hit?.field === "toolResult" &&
    (brief.data as TurnDetail | undefined)?.contentBlocks
      .flatMap(callsOf)
      .some((call) => call.id === hit.callId && call.resultTruncated);
  const full = useApi("context", { ref, full: true }, { enabled: wantsAll || isHitCut === true });

  return (
    <article
      className="turn"
      aria-label={`Turn ${turnIndex}`}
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
          run={() => copy(permalink(ref))}
          isIconOnly
        />
      </header>
      <Loaded query={full.data || full.error ? full : brief}>
        {(turn) => <TurnBody turn={turn as TurnDetail} hit={hit} loadAll={() => setWantsAll(true)} />}
      </Loaded>
      {forkedFrom && (
        <p className="divider">
          <GitFork />
          <span>
            Forked here from{" "}
            <Link to={{ transcript: refTo(forkedFrom, { turn: turnIndex }) }}>its parent session</Link>
          </span>
        </p>
      )}
    </article>
  );
});

function TurnBody({ turn, hit, loadAll }: { turn: TurnDetail; hit: Location | null; loadAll(): void }) {
  const { matcher, sessionId, agentId } = use(ReadingContext);
  const { turnIndex, userMessage, compactionSummary, contentBlocks } = turn;
  const hitBlock = useMemo(() => hitBlockOf(turn, hit, matcher), [turn, hit, matcher]);
  return (
    <>
      {compactionSummary !== null && (
        <Fold
          id={`${turnIndex} summary`}
          icon={Shrink}
          label="Compacted"
          note="Earlier turns were replaced by this summary"
          isHit={hit?.field === "compactionSummary"}
          isLandmark
        >
          <Markdown text={compactionSummary} />
        </Fold>
      )}
      {userMessage !== null && (
        <div className="prompt" data-hit={hitBlock === "prompt" || undefined}>
          <span className="unseen">Prompt: </span>
          <LongText text={userMessage} isWhole={hitBlock === "prompt"} className="plain" />
          {userMessage.includes("[image attached]") && (
            <Images at={refTo(sessionId, { agentId, turn: turnIndex })} />
          )}
        </div>
      )}
      {contentBlocks.map((block, position) => (
        <Block
          // biome-ignore lint/suspicious/noArrayIndexKey: a turn only grows at its end.
          key={position}
          id={`${turnIndex} ${position}`}
          turn={turnIndex}
          block={block}
          hit={hitBlock === block ? hit : null}
          loadAll={loadAll}
        />
      ))}
    </>
  );
}

/**
 * Finds the block that holds a hit. A location names a tool call exactly, but only the kind of a reply, thought or
 * message, so among those the best match wins.
 */
function hitBlockOf(
  turn: TurnDetail,
  hit: Location | null,
  matcher: Matcher | null,
): ContentBlock | "prompt" | undefined {
  if (!hit) return undefined;
  if (hit.callId)
    return turn.contentBlocks.find((block) => callsOf(block).some(({ id }) => id === hit.callId));
  const places = [
    ...(turn.userMessage === null
      ? []
      : [{ block: "prompt" as const, field: "userMessage", text: turn.userMessage }]),
    ...turn.contentBlocks.map((block) => ({ block, ...locationOfBlock(block) })),
  ].filter(({ field }) => field === hit.field);
  const variety = places.map(
    ({ text = "" }) =>
      new Set(matcher?.(text).map(({ start, end }) => text.slice(start, end).toLowerCase())).size,
  );
  return places[variety.indexOf(Math.max(...variety))]?.block;
}
