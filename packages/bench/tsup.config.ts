import { library } from "../../tsup.base.js";

export default {
  ...library,
  entry: {
    index: "src/index.ts",
    relevance: "src/relevance/main.ts",
    vectors: "src/vectors/main.ts",
    speed: "src/speed/main.ts",
    "speed-task": "src/speed/tasks/main.ts",
    "speed-memory-probe": "src/speed/memory-probe.ts",
  },
  dts: false,
};
