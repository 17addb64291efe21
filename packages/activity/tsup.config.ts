import { library } from "../../tsup.base.js";

export default { ...library, entry: ["src/index.ts", "src/digests.ts", "src/hints.ts"] };
