import { FileDiff, FileText, Globe, Terminal, Wrench } from "lucide-react";
import { memo, useMemo } from "react";
import { Link } from "../app/address";
import { Badge } from "../kit/labels";
import { languageOf } from "../text/Code";
import { type Call, inputOf } from "./calls";
import { Diff } from "./Diff";
import { Fold, LongText } from "./Fold";
import { Images } from "./Images";
import { Place, useTurn } from "./Place";
import { refIn } from "./places";

export const ToolCall = memo(function ToolCall({ call }: { call: Call }) {
  const { turn } = useTurn();
  const { changes, path, command, fields, isWeb, note } = useMemo(() => inputOf(call), [call]);
  const count = (sign: string) =>
    changes.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  const input = refIn(turn, "toolInput", call);
  return (
    <Fold
      holds={[input, refIn(turn, "toolResult", call)]}
      icon={changes.length > 0 ? FileDiff : command ? Terminal : isWeb ? Globe : path ? FileText : Wrench}
      label={call.name || "Result"}
      note={note}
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
      {(changes.length > 0 || command || fields.length > 0) && (
        <Place at={input}>
          {changes.map((change, position) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a call never changes.
            <Diff key={position} change={change} />
          ))}
          {command && <LongText text={command} language="bash" />}
          {fields.length > 0 && (
            <dl className="fields">
              {fields.map(([name, text]) => (
                <div key={name}>
                  <dt>{name}</dt>
                  <dd>
                    <LongText text={text} className="plain" />
                  </dd>
                </div>
              ))}
            </dl>
          )}
        </Place>
      )}
      <Output
        call={call}
        language={call.actions[0]?.type === "fileRead" && path ? languageOf(path) : undefined}
        mayHoldImages={!command && changes.length === 0}
      />
      {path && (
        <Link to={{ view: "causes", of: path }} className="link">
          History of this file
        </Link>
      )}
    </Fold>
  );
});

export function Output({
  call,
  language,
  mayHoldImages,
}: {
  call: Call;
  language?: string;
  mayHoldImages?: boolean;
}) {
  const { turn, loadAll } = useTurn();
  const { result } = call;
  const at = refIn(turn, "toolResult", call);
  return (
    <Place at={at} className="output">
      <span className="caption">Output</span>
      {result ? (
        <LongText text={result} language={language} />
      ) : (
        <p className="quiet">{result === null ? "No result was recorded." : "No text came back."}</p>
      )}
      {call.resultTruncated && (
        <button type="button" className="link" onClick={loadAll}>
          This output is cut. Load all of it
        </button>
      )}
      {mayHoldImages && call.id && result !== null && <Images at={at} />}
    </Place>
  );
}
