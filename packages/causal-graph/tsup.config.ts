import { library } from "../../tsup.base.js";

export default { ...library, entry: ["src/index.ts", "src/schemas.ts", "src/stored.ts"] };
