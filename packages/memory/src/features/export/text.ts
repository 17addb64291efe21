import { counted } from "../../core/text/format.js";
import { type Display, step } from "../../core/text/passage.js";
import type { ImportSessionResult } from "./schemas.js";

const IMPORT_OUTCOMES: Readonly<Record<string, string>> = {
  present: "is already here",
  forgotten: "was forgotten here, and stays out",
  excluded: "is excluded by config.json, or its folder is unknown and may be",
  expired: "is older than the age limit in config.json",
};

export function importSessionText({ sessionId, sessions }: ImportSessionResult, display: Display): string {
  const lines = sessions.map(
    ({ sessionId: id, outcome, files }) =>
      `${id === sessionId ? "Session" : "Its ancestor"} ${id} ${IMPORT_OUTCOMES[outcome] ?? `was imported (${counted(files, "file")})`}.`,
  );
  const outcome = sessions.find((each) => each.sessionId === sessionId)?.outcome;
  const isHere = outcome === "imported" || outcome === "present";
  return lines.join("\n") + (isHere ? step(display, "Read it", "context", sessionId) : "");
}
