import { library } from "../../tsup.base.js";

export default {
  ...library,
  entry: { index: "src/index.ts", read: "src/read.ts", results: "src/results.ts" },
};
