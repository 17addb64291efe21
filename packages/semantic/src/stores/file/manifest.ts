import { closeSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SemanticError, systemCodeOf } from "../../error.js";
import { fieldOf, parseJson } from "../../json.js";
import type { VectorSpace } from "../store.js";

/** The version of the files' layout, which the README describes. */
export const FORMAT = 1;
/** The manifest's name in the store's folder. */
export const MANIFEST = "manifest.json";

/** Says how much of the data files counts. Replacing it is what commits a write. */
export interface Manifest extends VectorSpace {
  format: number;
  /** Names the data files. A rewrite starts a new generation. */
  generation: string;
  /** Points written, including those since removed. */
  rows: number;
  /** Rows that were deleted or replaced. */
  removed: number;
  labelBytes: number;
  /** The mean vector, from which sketches are measured. */
  centre: number[];
  /** How many points that mean was taken over. */
  centredOn: number;
}

/** The error for files that are not what a store wrote. */
export function damaged(folder: string, detail: string): SemanticError {
  return new SemanticError(
    "vector_store_damaged",
    `The vectors in ${folder} are damaged: ${detail}. Reset the store and embed again.`,
  );
}

/** The folder's manifest, or `undefined` if it holds no store. */
export function readManifest(folder: string): Manifest | undefined {
  let value: unknown;
  try {
    value = parseJson(readFileSync(join(folder, MANIFEST), "utf8"));
  } catch (error) {
    if (systemCodeOf(error) === "ENOENT") return undefined;
    throw error;
  }
  const format = fieldOf(value, "format");
  if (typeof format === "number" && format > FORMAT)
    throw new SemanticError(
      "vector_store_failed",
      `The vectors in ${folder} have format ${format}, from a newer release. Upgrade, or reset the store.`,
    );
  if (!isManifest(value)) throw damaged(folder, `${MANIFEST} is not valid`);
  return value;
}

function isManifest(value: unknown): value is Manifest {
  const counts = ["dimensions", "rows", "removed", "labelBytes", "centredOn"].map((name) =>
    fieldOf(value, name),
  );
  const [generation, centre] = [fieldOf(value, "generation"), fieldOf(value, "centre")];
  return (
    fieldOf(value, "format") === FORMAT &&
    typeof fieldOf(value, "model") === "string" &&
    typeof generation === "string" &&
    /^[a-z0-9]+$/.test(generation) &&
    counts.every((count) => Number.isSafeInteger(count) && Number(count) >= 0) &&
    Array.isArray(centre) &&
    centre.length === counts[0] &&
    centre.every(Number.isFinite)
  );
}

/** Replaces the manifest in one step. The data that it describes must be on disk already. */
export function commit(folder: string, manifest: Manifest): void {
  const draft = join(folder, `${MANIFEST}.draft`);
  writeFileSync(draft, JSON.stringify(manifest), { mode: 0o600, flush: true });
  renameSync(draft, join(folder, MANIFEST));
  // Windows cannot open a folder. Elsewhere the rename must be durable before old files are deleted.
  if (process.platform === "win32") return;
  const entries = openSync(folder, "r");
  try {
    fsyncSync(entries);
  } finally {
    closeSync(entries);
  }
}
