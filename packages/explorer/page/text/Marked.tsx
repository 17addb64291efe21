import { Fragment } from "react";
import { byWords } from "./matcher";

/** Plain text with a query's words marked. */
export function Marked({ text, query }: { text: string; query: string }) {
  const matches = byWords(query)(text);
  return (
    <>
      {matches.map(({ start, end }, position) => (
        <Fragment key={start}>
          {text.slice(matches[position - 1]?.end ?? 0, start)}
          <mark>{text.slice(start, end)}</mark>
        </Fragment>
      ))}
      {text.slice(matches.at(-1)?.end ?? 0)}
    </>
  );
}
