import { library } from "../../tsup.base.js";

export default {
  ...library,
  entry: { index: "src/index.ts", relevance: "src/relevance/main.ts" },
  dts: false,
};
