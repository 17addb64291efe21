import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { common, createLowlight } from "lowlight";
import { memo, type ReactNode } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import "./text.css";

const lowlight = createLowlight(common);
/** Longer code is not highlighted, because that would take more than one frame. */
const LONGEST_COLOURED = 20_000;

/** The highlighter knows most languages by their extensions too. */
export const languageOf = (path: string) => /[^./\\]*$/.exec(path)?.[0].toLowerCase();

export function coloured(text: string, language: string | undefined): ReactNode {
  if (!language || text.length > LONGEST_COLOURED || !lowlight.registered(language)) return text;
  return toJsxRuntime(lowlight.highlight(language, text), { Fragment, jsx, jsxs });
}

export const Code = memo(function Code({ text, language }: { text: string; language?: string }) {
  return (
    <pre className="code">
      <code>{coloured(text, language)}</code>
    </pre>
  );
});
