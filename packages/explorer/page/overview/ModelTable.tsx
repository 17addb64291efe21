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
    <table className="numbers">
      <thead>
        <tr>
          <th>Model</th>
          {COLUMNS.map(([kind, title]) => (
            <th key={kind}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {models.map(({ model, tokens }) => (
          <tr key={model}>
            <td>{model ?? "Unknown model"}</td>
            {COLUMNS.map(([kind]) => (
              <td key={kind}>{countOrDash(tokens[kind])}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
