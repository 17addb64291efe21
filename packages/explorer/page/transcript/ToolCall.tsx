import type { ContentBlock } from "@backtrail/memory";
import type { Location } from "@backtrail/schema";
import { FileDiff, FileText, Globe, Terminal, Wrench } from "lucide-react";
import { memo, use, useMemo } from "react";
import { Link } from "../app/address";
import { Badge } from "../kit/labels";
import { languageOf } from "../text/Code";
import { Diff } from "./Diff";
import { changesOf, pathIn } from "./edits";
import { Fold, LongText } from "./Fold";
import { Images } from "./Images";
import { ReadingContext, refTo } from "./reading";

type Call = Extract<ContentBlock, { kind: "tool_calls" }>["toolCalls"][number];

interface Props {
  id: string;
  turn: number;
  call: Call;
  hit: Location["field"];
  loadAll(): void;
}

/** The inputs that best say what a call was for. */
const TELLING = ["command", "cmd", "url", "query", "pattern", "description", "skill", "prompt"];

const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
const asLine = (value: unknown) => (Array.isArray(value) ? value.map(asText).join(" ") : asText(value));

export const ToolCall = memo(function ToolCall({ id, turn, call, hit, loadAll }: Props) {
  const { sessionId, agentId } = use(ReadingContext);
  const { input, result } = call;
  const changes = useMemo(() => changesOf(call), [call]);
  const path = pathIn(input);
  const key = TELLING.find((name) => input[name]);
  const isCommand = !path && (key === "command" || key === "cmd");
  const count = (sign: string) =>
    changes.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  const isWeb = key === "url" || key === "query";
  const shortPaths = [...new Set(changes.map((change) => change.path))].map(tailOf).join(", ");
  return (
    <Fold
      id={id}
      icon={changes.length > 0 ? FileDiff : isCommand ? Terminal : isWeb ? Globe : path ? FileText : Wrench}
      label={call.name || "Result"}
      note={shortPaths || (path && key !== "pattern" ? tailOf(path) : key && asLine(input[key]))}
      isHit={hit !== null}
      marks={
        <>
          {changes.length > 0 && (
            <span className="tally">
              <ins>+{count("+")}</ins> <del>−{count("-")}</del>
            </span>
          )}
          {call.isError && <Badge tone="bad">{call.isRejected ? "rejected" : "failed"}</Badge>}
        </>
      }
    >
      <div data-hit={hit === "toolInput" || undefined}>
        {changes.map((change, position) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a call never changes.
          <Diff key={position} change={change} isWhole={hit === "toolInput"} />
        ))}
        {changes.length === 0 && isCommand && (
          <LongText text={asLine(input[key])} language="bash" isWhole={hit === "toolInput"} />
        )}
        {changes.length === 0 && (
          <Fields input={input} except={isCommand ? key : undefined} isWhole={hit === "toolInput"} />
        )}
      </div>
      <div className="output" data-hit={hit === "toolResult" || undefined}>
        {result ? (
          <LongText
            text={result}
            isWhole={hit === "toolResult"}
            language={call.actions[0]?.type === "fileRead" && path ? languageOf(path) : undefined}
          />
        ) : (
          <p className="quiet">{result === null ? "No result was recorded." : "No text came back."}</p>
        )}
        {call.resultTruncated && (
          <button type="button" className="link" onClick={loadAll}>
            This output is cut. Load all of it
          </button>
        )}
        {call.id && result !== null && !isCommand && changes.length === 0 && (
          <Images at={refTo(sessionId, { agentId, turn, field: "toolResult", callId: call.id })} />
        )}
      </div>
      {path && (
        <Link to={{ view: "causes", of: path }} className="link">
          History of this file
        </Link>
      )}
    </Fold>
  );
});

const tailOf = (path: string) => path.split(/[\\/]/).slice(-3).join("/");

function Fields({ input, except, isWhole }: { input: Call["input"]; except?: string; isWhole: boolean }) {
  const fields = Object.entries(input).filter(([name]) => name !== except);
  if (fields.length === 0) return null;
  return (
    <dl className="fields">
      {fields.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <LongText text={asText(value)} isWhole={isWhole} className="plain" />
          </dd>
        </div>
      ))}
    </dl>
  );
}
