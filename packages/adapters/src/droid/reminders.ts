import { withoutSpans } from "../parsing/text.js";

/** A text without what the client added to it for the model, such as the state of the project or a skill. */
export function withoutReminders(text: string): string {
  return ["system-reminder", "system-notification"].reduce(
    (kept, tag) => withoutSpans(kept, `<${tag}>`, `</${tag}>`),
    text,
  );
}
