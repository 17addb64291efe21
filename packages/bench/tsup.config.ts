import { library } from "../../tsup.base.js";

export default {
  ...library,
  entry: { relevance: "src/relevance/main.ts" },
  dts: false,
};
