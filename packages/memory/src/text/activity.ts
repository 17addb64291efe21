export { outcomeText } from "../activity/text/outcome.js";
