import { counted } from "../../core/text/format.js";
import type { Display } from "../../core/text/passage.js";
import type { DoctorResult } from "./schemas.js";

export function doctorText({ checks }: DoctorResult, { style }: Display): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const lines = checks.flatMap(({ name, status, message, remedy }) => [
    `${(status === "ok" ? style.dim : style.warning)(status.padEnd("warning".length))}  ${name.padEnd(width)}  ${message}`,
    ...(remedy ? [`${" ".repeat("warning".length + width + 4)}${remedy}`] : []),
  ]);
  const count = (status: string) => checks.filter((check) => check.status === status).length;
  const damage = count("damage") > 0 ? `${counted(count("damage"), "sign")} of damage` : "No damage";
  return [...lines, `${damage}, ${counted(count("warning"), "warning")}.`].join("\n");
}
