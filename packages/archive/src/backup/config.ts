import { BacktrailError, parseLine } from "@backtrail/schema";
import { decodeText } from "@backtrail/schema/files";
import { damagedBackup } from "./container.js";

export const CONFIG = "config.json";

/**
 * A backup's config.json without the settings that would let a restore do harm: `adapters` names code to run, an age
 * limit would delete history that was here before, and the wiki's folder would be written to, wherever it lies.
 *
 * @param path - The backup, for errors.
 * @returns The file, and a warning for each setting that was left out.
 */
export function restorableConfig(
  bytes: Buffer,
  path: string,
  hasHistory: boolean,
): { content: Buffer; warnings: string[] } {
  const config = parseLine(decodeText(bytes).trim());
  if (typeof config === "string") throw damagedBackup(path, `its ${CONFIG} is no JSON object`);
  if (Number(config.version) > 1)
    throw new BacktrailError(
      "newer_format",
      `"${CONFIG}" in ${path} is for a newer release. Upgrade Backtrail.`,
    );
  const { folder, ...wiki } = Object(config.wiki);
  const withheld = Object.entries({
    adapters: [config.adapters ?? []].flat().length > 0 && "names code to run",
    archive: hasHistory && Object(config.archive).maxAgeDays && "would delete older history that was here",
    "wiki.folder": folder && "names a place outside the data folder",
  }).filter(([, reason]) => reason);
  const kept = Object.entries({ ...config, ...(folder && { wiki }) }).filter(
    ([key]) => !withheld.some(([name]) => name === key),
  );
  return {
    content:
      withheld.length > 0 ? Buffer.from(`${JSON.stringify(Object.fromEntries(kept), null, 2)}\n`) : bytes,
    warnings: withheld.map(
      ([key, reason]) =>
        `"${key}": ${JSON.stringify(config[key] ?? folder)} was left out of ${CONFIG}, since it ${reason}. Add it yourself if you want it.`,
    ),
  };
}
