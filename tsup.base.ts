import type { Options } from "tsup";

/** Build settings shared by every library package. */
export const library = {
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  clean: true,
  // Without this, `node:sqlite` is rewritten to `sqlite`, which does not exist.
  removeNodeProtocol: false,
  // tsup sets `baseUrl`, which TypeScript 6 deprecates. Siblings are read from their built types.
  dts: process.env.BACKTRAIL_TYPES !== "skip" && {
    compilerOptions: { ignoreDeprecations: "6.0", customConditions: [] },
  },
} satisfies Options;
