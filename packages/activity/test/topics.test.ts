import { expect, test } from "vitest";
import { plainTitle, sessionTitle, topicOf } from "../src/index.js";

const asked = (text) => topicOf({ type: "prompt", author: "human", text });
const replied = (text) => topicOf({ type: "reply", text });
const LINK = "https://example.com/acme/kiln/issues/41";

test.each([
  ["## Speed up **the** `glaze` [lookup](https://example.com/a)", "Speed up the glaze lookup"],
  ["<task>\nCool the kiln\n</task>", "Cool the kiln"],
  [
    "Why is <select> empty in src/**/*.ts and lib/**/*.ts?",
    "Why is <select> empty in src/**/*.ts and lib/**/*.ts?",
  ],
  [`look at ${LINK}, then https://example.com/log`, "look at kiln#41, then"],
  ["[Image #1] the dial is cut off\n```\ntrace\n```", "the dial is cut off"],
  ["as https://github.com/acme/kiln does", "as kiln does"],
  ["copy https://github.com/acme/kiln/blob/main/src/ramp.ts#L4 here", "copy ramp.ts here"],
  ["see https://github.com/acme/kiln/actions/runs/7", "see"],
  ["the dial hangs\n[09:14:02.120] GET /dial\n    at turn (dial.js:4:2)", "the dial hangs"],
  ["glaze ".repeat(40), `${"glaze ".repeat(19).trim()}...`],
])("%j is plain as a title", (text, title) => {
  expect(plainTitle(text)).toBe(title);
});

test.each([
  [
    "the first prompt with substance",
    [asked("/clear"), asked("continue"), asked("Log each kiln firing")],
    "Log each kiln firing",
  ],
  [
    "that prompt before a commit",
    [asked("Log each kiln firing"), { work: "Add a logger" }],
    "Log each kiln firing",
  ],
  [
    "a commit before a later prompt",
    [asked("fix tests"), asked("never fire empty shelves"), { work: "Fix the ramp" }],
    "Fix the ramp",
  ],
  [
    "a commit that does more than tidy up",
    [asked("fix tests"), { work: "style: format the dial" }, { work: "Fix the ramp" }],
    "Fix the ramp",
  ],
  [
    "what follows a long paste",
    [asked(`\`\`\`\n${"heating\n".repeat(400)}\`\`\`\nLog each kiln firing`)],
    "Log each kiln firing",
  ],
  ["a prompt without spaces", [asked("continue"), asked("請把窯爐的溫度記錄下來")], "請把窯爐的溫度記錄下來"],
  [
    "what was found behind a link",
    [
      {
        ...asked(`investigate ${LINK}`),
        ...replied("I'll read the whole linked report first. The thermostat rounds Kelvin twice."),
      },
    ],
    "kiln#41: The thermostat rounds Kelvin twice.",
  ],
  [
    "a plan's heading",
    [
      asked("Log each kiln firing"),
      topicOf({ type: "plan", text: "", heading: "Plan: A `firings` table", sections: [], isApproved: true }),
    ],
    "A firings table",
  ],
  ["a routine prompt when there is nothing else", [asked("fix tests")], "fix tests"],
])("a session's title is %s", (_, turns, title) => {
  expect(sessionTitle(turns)).toBe(title);
});

test("the client's title wins, unless it says nothing", () => {
  const turns = [asked("Log each kiln firing")];
  expect(sessionTitle(turns, "**Firing** log")).toBe("Firing log");
  expect(sessionTitle(turns, "Coding session")).toBe("Log each kiln firing");
});
