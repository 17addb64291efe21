import { library } from "../../tsup.base.js";

const entry = {
  index: "src/index.ts",
  schemas: "src/schemas.ts",
  operations: "src/operations/index.ts",
  schema: "src/schema.ts",
  "schema-log": "src/schema-log.ts",
};

export default {
  ...library,
  entry: { ...entry, worker: "src/worker.ts" },
  dts: library.dts && { ...library.dts, entry },
};
