import type { Stats } from "@backtrail/memory";
import { countOrDash } from "../kit/tokens";

const COLUMNS = [
  ["freshInput", "Fresh in"],
  ["cacheWrite", "Cache writes"],
  ["cacheRead", "Cache reads"],
  ["output", "Out"],
] as const;

export function ModelTable({ models }: { models: Stats["models"] }) {
  if (models.length === 0) return null;
  return (
    <table className="numbers models">
      <caption className="caption">Tokens by model</caption>
      <thead>
        <tr>
          <th>Model</th>
          {COLUMNS.map(([kind, title]) => (
            <th key={kind}>{title}</th>
          ))}
          <th title="The share of all input that was read from the cache">From cache</th>
        </tr>
      </thead>
      <tbody>
        {models.map(({ model, tokens }) => (
          <tr key={model}>
            <td>{model ?? "Unknown model"}</td>
            {COLUMNS.map(([kind]) => (
              <td key={kind}>{countOrDash(tokens[kind])}</td>
            ))}
            <td>
              {tokens.input && tokens.cacheRead !== undefined
                ? `${Math.floor((tokens.cacheRead / tokens.input) * 100)}%`
                : "–"}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
