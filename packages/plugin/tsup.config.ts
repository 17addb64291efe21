import { library } from "../../tsup.base.js";

export default { ...library, entry: [...library.entry, "src/schemas.ts"] };
