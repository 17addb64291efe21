import { library } from "../../tsup.base.js";

export default { ...library, entry: { index: "src/index.ts", log: "src/log/index.ts" } };
