import { library } from "../../tsup.base.js";

export default {
  ...library,
  entry: {
    index: "src/index.ts",
    conformance: "src/conformance/index.ts",
    cartographer: "src/cartographer/read.ts",
    mcp: "src/mcp/index.ts",
    restore: "src/restoring/index.ts",
  },
};
