import { library } from "../../tsup.base.js";

export default {
  ...library,
  // The server finds the indexing thread and the page beside itself, so it must stay one file.
  entry: { index: "src/index.ts", "explorer-thread": "src/background/thread.ts" },
  dts: library.dts && { ...library.dts, entry: library.entry },
  splitting: false,
  // The page has a build of its own.
  clean: ["!page/**"],
};
