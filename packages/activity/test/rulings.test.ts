import { expect, test } from "vitest";
import { rulingsIn, rulingsOfCall, standingsOf } from "../src/index.js";

const prompt = (text, fields = {}) => ({
  type: "prompt" as const,
  author: "human" as const,
  text,
  ...fields,
});
const reply = (text) => ({ type: "reply" as const, text });
const typesOf = (text) => rulingsIn(prompt(text)).map(({ type }) => type);

test.each([
  "Never commit the lockfile by hand.",
  "ok, and always run the linter first",
  "From now on write dates in UTC.",
  "Every endpoint must have a rate limit.",
  "Don’t edit generated files directly.",
  "don't use mocks in integration tests",
  "Make sure the linter runs before every commit.",
  "Remember to bump the cache version.",
  "以後註解一律用英文",
  "No emojis in commit messages.",
  "We use uv, not pip.",
  "In this repo we use pnpm.",
  "All commits must be signed.",
  "Use conventional commits for all PRs.",
  "When you change the schema, regenerate the client.",
  "Ask me before deleting files.",
  "Stop mocking the database.",
  "You keep adding comments to obvious code, stop doing that",
  "Prefer early returns over nested ifs.",
  "Keep in mind that we support Python 3.9.",
  "Do NOT modify the tests to make them pass",
  "alwasy run the type checker first",
  "Never manually edit the lockfile.",
  "SQL queries must use bound parameters",
  "prefix private methods with an underscore",
  "use tabs for indentation in go files",
  "Do not catch exceptions silently.",
  "when a test fails, fix the code and not the test",
  "we write our docs in British English",
  "Nunca hagas push a main.",
  "Ne modifie jamais les fichiers générés.",
  "Никогда не коммить секреты.",
  "今後はコミットメッセージを日本語で書いてください",
])("%s is a rule", (text) => expect(typesOf(text)).toEqual(["rule"]));

test.each([
  "Let's use Postgres for the job queue.",
  "Store the avatar on disk instead of in the database.",
  "We don't need a separate admin service.",
  "Drop the XML export, since no customer calls it.",
  "use pnpm, not npm",
  "No, keep the webhook retry limit at three.",
  "The invoice number should be optional.",
  "快取改用 Redis 儲存 session",
  "We're moving from Jest to Vitest.",
  "Replace moment with date-fns.",
  "That's wrong, prices are stored in cents, not dollars.",
  "Don't create a new table, reuse the audit log.",
  "the legacy exporter is not useful so remove it from the CLI",
  "Uploads should go through the gateway because it checks quotas.",
  "hash the tokens with argon2 insted of bcrypt",
  "paginate with cursors, not offsets",
  "let's serve thumbnails from the CDN",
  "compress the backups with zstd since gzip is too slow",
  "ditch lodash, native array methods are enough",
  "utilise pnpm au lieu de npm pour le monorepo",
  "Make dark mode the default.",
  "I think we should go with a monorepo for the SDKs",
  "Keep the limit at 100 rows to avoid timeouts.",
  "Carts will live in Postgres rather than Redis.",
  "scrap the cron approach, use a systemd timer for the backup",
])("%s is a decision", (text) => expect(typesOf(text)).toEqual(["decision"]));

test.each([
  "fix the tests",
  "The spinner never stops.",
  "it always fails on Mondays",
  "The upload times out on staging, never locally",
  "The job crashes at night, always randomly on one worker",
  "you should not have deleted the config file",
  "Each row should have a delete button.",
  "這個按鈕永遠是灰色的",
  "never mind the warning",
  "Should we use Postgres for the job queue?",
  "Maybe we should drop the XML export.",
  "Let's use that instead.",
  "Don't push to main yet.",
  "Let's keep the feature branch until the PR merges.",
  'The banner reads "Never share your password".',
  "```\nNever run this as root.\n```",
  "> Always use tabs for indentation.",
  "npm fails\nerror: lockfile mismatch\nNever edit the lockfile by hand.",
  "The reviewer said:\nAlways validate the payload.",
  "# Skill\nAlways use the helper script.",
  "You are a reviewer. Never approve failing builds.",
  "Always the same error when I click save",
  "Never seen this error before",
  "Do not use any tools.",
  "don't forget to update the changelog",
  "Every test needs to pass before we merge this",
  "You shouldn't need a token for that",
  "Translate: Never give up on your dreams",
  "Next time it failed with a timeout",
  "no errors in the logs",
  "we use too much memory here",
  "we should remove the debug logs I added",
  "The button should not overlap the footer",
  "The server must be down because I get a timeout",
  "check the logs instead of guessing",
  "it returns null instead of an empty array",
  "write tests for the parser",
  "buttons should be blue on this page",
  "restart the server since it hung",
  "we should call ours max_retries to be consistent",
  "page loads blank instead of the dashboard",
  "errors should show in red",
  "when an order ships, update the status",
  "deploy the app to staging because QA needs it",
  "we'll handle the rest in a follow-up",
  "siempre falla el login",
  "Use a subagent for this instead of reading it all yourself.",
])("%j is neither", (text) => expect(typesOf(text)).toEqual([]));

const answer = (text, label, description) =>
  prompt(label, { form: "answer", question: { text, options: [{ label, description, isChosen: true }] } });

test.each([
  ["I suggest storing refunds as ledger rows, and totals stay as they are.", undefined],
  ["I suggest storing refunds as ledger rows, as it scales.", "as it scales."],
  ["Auditors check that, so I suggest storing refunds as ledger rows.", undefined],
  ["I suggest storing refunds as ledger rows, as they are easier to audit.", "as they are easier to audit."],
])("the reason of %j is %j", (offer, reason) => {
  const [decision] = rulingsIn(prompt("sounds good"), reply(offer));
  expect(decision.summary).toContain("refunds as ledger rows");
  expect(decision.rationale).toBe(reason);
});

test("an answer is told with its question, and the option's merits are its reason", () => {
  const chosen = answer(
    "Where do sessions live?",
    "Cookies (Recommended)",
    "Signed by the server. No store to run.",
  );
  expect(rulingsIn(chosen)).toMatchObject([
    { summary: "Where do sessions live? Cookies: Signed by the server.", rationale: "No store to run." },
  ]);
});

test("an answer on how to go on, or one that leaves it to the agent, is no decision", () => {
  expect(rulingsIn(answer("How would you like to proceed?", "Start now", "Begin with the parser"))).toEqual(
    [],
  );
  expect(rulingsIn(answer("Where do sessions live?", "You decide", "Whatever fits the code"))).toEqual([]);
});

test("a number picks among alternatives, and not among chores", () => {
  const list = "\n1. Poll the warehouse every minute\n2. Receive stock changes by webhook";
  expect(rulingsIn(prompt("2 please"), reply(`The options:${list}`))).toMatchObject([
    { summary: "Receive stock changes by webhook" },
  ]);
  expect(rulingsIn(prompt("2 please"), reply(`Still to do:${list}`))).toEqual([]);
  expect(rulingsIn(prompt("2 seems too risky"), reply(`The options:${list}`))).toEqual([]);
});

const OPTIONS = reply(`Two ways to do this:

**Option A: Polling**
The client asks for stock every minute.

**Option B: Webhooks**
The warehouse pushes stock changes.

I recommend Option B because it has no delay.`);

test.each([
  "B",
  "go with B and add tests",
  "the second one",
  "go with webhooks",
  "go with your recommendation",
  "sounds good",
])("%s picks the option, told by its title and the line below", (text) =>
  expect(rulingsIn(prompt(text), OPTIONS)).toMatchObject([
    { summary: "Webhooks: The warehouse pushes stock changes.", rationale: "because it has no delay." },
  ]),
);

test.each(["explain B", "a test is failing", "not webhooks", "webhooks?", "A and B"])(
  "%s picks none",
  (text) => expect(rulingsIn(prompt(text), OPTIONS)).toEqual([]),
);

test("an answer in one's own words is told with its question", () => {
  const text = "Should invoices be stored in Postgres or on disk?";
  expect(rulingsIn(prompt("postgres"), reply(text))).toMatchObject([{ summary: `${text} postgres` }]);
  expect(rulingsIn(prompt("run the linter"), reply(text))).toEqual([]);
  const typed = (words) => rulingsIn(prompt(words, { form: "answer", question: { text, options: [] } }));
  expect(typed("S3, since they are large")).toMatchObject([{ rationale: "since they are large" }]);
  expect(typed("it depends on their size")).toEqual([]);
});

test("a recommendation may stand below its heading, and a next step is none", () => {
  const accepted = (text) => rulingsIn(prompt("make a pr"), reply(text));
  expect(accepted("Recommended fix:\n- Lock the cache folder during a write.")).toMatchObject([
    { summary: "Lock the cache folder during a write." },
  ]);
  expect(accepted("I suggest adding unit tests for the cache folder.")).toEqual([]);
});

test("an objection in any words is a decision once the agent agrees to do otherwise", () => {
  const objection = prompt("hm that is a lot of moving parts");
  expect(
    rulingsIn(reply("Fair point. I'll send mail from the request instead of a queue worker."), objection),
  ).toMatchObject([{ summary: "Send mail from the request instead of a queue worker." }]);
  expect(
    rulingsIn(reply("Fair point. I'll read the queue worker's source instead of guessing."), objection),
  ).toEqual([]);
  expect(rulingsIn(reply("I'll send mail from the request instead of a queue worker."), objection)).toEqual(
    [],
  );
});

test("a choice that names no subject waits for the reply that does", () => {
  const choice = prompt("we don't need a fallback, too fiddly");
  expect(rulingsIn(choice)).toEqual([]);
  expect(rulingsIn(reply("I'll remove the polling fallback from the stock feed."), choice)).toMatchObject([
    { summary: "Remove the polling fallback from the stock feed.", rationale: "too fiddly" },
  ]);
});

test.each([
  ["1. Objective", "2. Proposed design"],
  ["🎯 Rationale", "Strategy"],
  ["Problème", "Approche"],
  ["Stock sync", "TL;DR"],
])("a plan may call its sections %s and %s", (why, how) => {
  const sections = [
    { heading: why, text: "Polling lags by a minute.", level: 2 },
    { heading: how, text: "Receive signed webhooks from the warehouse.", level: 2 },
  ];
  expect(
    rulingsIn({ type: "plan", text: "", heading: "Stock sync", sections, isApproved: true }),
  ).toMatchObject([
    {
      summary: "Stock sync — Receive signed webhooks from the warehouse.",
      rationale: "Polling lags by a minute.",
    },
  ]);
});

test("a recommendation is a decision only once it is accepted", () => {
  const advice = reply("I recommend webhooks for stock changes. It cuts the delay.");
  expect(rulingsIn(advice)).toEqual([]);
  expect(rulingsIn(prompt("why?"), advice)).toEqual([]);
  expect(rulingsIn(prompt("ok do it"), advice)).toMatchObject([
    { summary: "Webhooks for stock changes.", rationale: "It cuts the delay." },
  ]);
});

test("a plan gives its heading and approach, and the decisions that it lists", () => {
  const sections = Object.entries({
    Context: "Polling lags by a minute.",
    Approach: "Receive signed webhooks from the warehouse.",
    "Key decisions":
      "- **Retry three times**, because the warehouse drops calls\n- Sign each payload with a shared key. It is rotated monthly.",
  }).map(([heading, text]) => ({ heading, text, level: 2 }));
  const plan = { type: "plan" as const, text: "", heading: "Plan: Stock sync", sections, isApproved: true };
  expect(rulingsIn(plan)).toMatchObject([
    {
      summary: "Stock sync — Receive signed webhooks from the warehouse.",
      rationale: "Polling lags by a minute.",
    },
    { rationale: "because the warehouse drops calls" },
    {
      summary: "Sign each payload with a shared key. — context: Stock sync",
      rationale: "It is rotated monthly.",
    },
  ]);
  expect(rulingsIn({ ...plan, isApproved: false })).toEqual([]);
});

test("a commit is a decision when it names the alternative and the reason", () => {
  const of = (body) => {
    const input = { command: `git commit -m "Queue mail" -m "${body}"` };
    const call = { type: "toolCall" as const, callId: "c", name: "Bash", text: "", input };
    const result = { type: "toolResult" as const, callId: "c", text: "", isError: false };
    return rulingsOfCall(call, result, [{ type: "git_commit", title: "Queue mail" }]);
  };
  const rationale = "Send from a worker instead of the request, because the relay is slow.";
  expect(of(rationale)).toMatchObject([{ summary: "Queue mail", rationale }]);
  expect(of("Add a worker.\n## Why\nThe relay is slow.")).toMatchObject([
    { rationale: "The relay is slow." },
  ]);
  expect(of("Add a worker and its tests.")).toEqual([]);
});

test.each([
  ["Never push to main", "Always push to main"],
  ["Never push to main", "Never push to staging"],
  ["Always wrap lines at 80 columns", "Always wrap lines at 100 columns"],
])("%s and %s are not folded", (...summaries) => {
  const standings = standingsOf(
    summaries.map((summary, at) => ({ event_id: `${at}`, type: "rule", summary })),
  );
  expect(standings.get("1").sayings).toEqual(["1"]);
});

test("giving something up for one purpose does not replace its use for another", () => {
  const summaries = ["Use Redis for the job queue", "Use cookies instead of Redis for sessions"];
  const standings = standingsOf(
    summaries.map((summary, at) => ({ event_id: `${at}`, type: "decision", summary })),
  );
  expect(standings.get("0").replacedBy).toBeUndefined();
});

test("dropping a thing replaces the decision for it, and not one that mentions it", () => {
  const summaries = [
    "Let's support XML export",
    "Limit the XML export and the audit log to paying admins",
    "Drop the XML export, since nobody calls it",
  ];
  const standings = standingsOf(
    summaries.map((summary, at) => ({ event_id: `${at}`, type: "decision", summary })),
  );
  expect(["0", "1"].map((id) => standings.get(id).replacedBy)).toEqual(["2", undefined]);
});

test.each([
  ["Use an upload retry limit of 8", "1"],
  ["Use an upload retry limit of 3", undefined],
  ["Use a download retry limit of 8", undefined],
  ["Use an upload retry limit of 5 instead of 8 or more", undefined],
])("a limit of 4 instead of 8 replaces only the same limit of 8: %s", (earlier, replacedBy) => {
  const standings = standingsOf(
    [earlier, "Use an upload retry limit of 4 instead of 8"].map((summary, at) => ({
      event_id: `${at}`,
      type: "decision",
      summary,
    })),
  );
  expect(standings.get("0").replacedBy).toBe(replacedBy);
});

test("a short recommendation is told with the problem that it answers", () => {
  const problem = "Two checkout workers can write the price cache folder at the same moment.";
  const advice = reply(`The report is valid. ${problem}\n\nI recommend a lock on the cache folder.`);
  expect(rulingsIn(prompt("do it"), advice)).toMatchObject([
    { summary: `A lock on the cache folder. — context: ${problem}` },
  ]);
});

test("a short answer to a question that names no subject is no decision", () => {
  expect(
    rulingsIn(answer("Which approach do you prefer?", "Hybrid", "Mixes lazy and eager styles.")),
  ).toEqual([]);
});

const standingsIn = (type, summaries) =>
  standingsOf(summaries.map((summary, at) => ({ event_id: `${at}`, type, summary })));

test.each([
  [
    "Never use mocks in integration tests",
    "please stop adding mocks in integration tests, because they hide bugs",
  ],
  [
    "you don't have access to the staging database here",
    "this is a sandbox so do not access the staging database",
  ],
])("%s and %s are one rule", (...summaries) => {
  expect(standingsIn("rule", summaries).get("1").sayings).toEqual(["0", "1"]);
});

test.each([
  [
    "Fix totals — Add `currency` to the `priceOf` call",
    "Fix refunds — Remove `currency` from `priceOf`",
    "1",
  ],
  [
    "Fix totals — Add `currency` to the `priceOf` call",
    "Fix refunds — Remove `currency` from `taxOf`",
    undefined,
  ],
  [
    "Cache product pages for a minute",
    "Should we keep caching product pages? No caching: Render each request.",
    "1",
  ],
  [
    "Cache exchange rates for a minute",
    "Should we keep caching product pages? No caching: Render each request.",
    undefined,
  ],
])("%s, then %s, is replaced by %s", (earlier, later, replacedBy) => {
  expect(standingsIn("decision", [earlier, later]).get("0").replacedBy).toBe(replacedBy);
});
