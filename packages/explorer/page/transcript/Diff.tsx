import { use, useState } from "react";
import { counted } from "../kit/format";
import { coloured, languageOf } from "../text/Code";
import type { Change } from "./edits";
import { IsHitContext } from "./Place";

const FIRST_LINES = 60;
const MOST_COLOURED_LINES = 400;

export function Diff({ change: { path, lines } }: { change: Change }) {
  const isWhole = use(IsHitContext);
  const [showsAll, setShowsAll] = useState(false);
  const shown = isWhole || showsAll ? lines : lines.slice(0, FIRST_LINES);
  const language = shown.length <= MOST_COLOURED_LINES ? languageOf(path) : undefined;
  return (
    <figure className="diff">
      <figcaption data-text>{path}</figcaption>
      <pre data-text>
        {shown.map((line, position) => {
          const Line = line[0] === "+" ? "ins" : line[0] === "-" ? "del" : "span";
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: lines repeat, and never move.
            <Line key={position} data-sign={line[0] === "@" ? "⋯" : line[0]}>
              {coloured(line.slice(1), line[0] === "@" ? undefined : language)}
            </Line>
          );
        })}
      </pre>
      {shown.length < lines.length && (
        <button type="button" className="link" onClick={() => setShowsAll(true)}>
          Show {counted(lines.length - shown.length, "more line")}
        </button>
      )}
    </figure>
  );
}
