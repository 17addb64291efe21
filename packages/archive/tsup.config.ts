import { library } from "../../tsup.base.js";

export default {
  ...library,
  entry: {
    index: "src/index.ts",
    forget: "src/forget/index.ts",
    export: "src/export/index.ts",
    sync: "src/sync/index.ts",
    backup: "src/backup/index.ts",
    verify: "src/verify.ts",
  },
};
