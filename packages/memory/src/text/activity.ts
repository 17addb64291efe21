export { fixPassage } from "../activity/text/fix.js";
export {
  cooccurrenceDot,
  cooccurrencePassage,
  maneuversPassage,
  relatedPassage,
} from "../activity/text/lenses.js";
export { outcomeText } from "../activity/text/outcome.js";
