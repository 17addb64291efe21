import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { buildWiki, openWiki, queryPages, redactPages, removeSources, takeNotes } from "../src/index.js";
import { Desk, redisGone, redisIn, redisOut, reply, session } from "./support.js";

function logOf(...sources) {
  const wiki = openWiki();
  buildWiki(
    wiki,
    sources.map((source) => takeNotes(wiki, source)),
  );
  return wiki.pages().find(({ page }) => page === "DECISIONS.md")?.markdown ?? "";
}

const said = (id: string, date: string, text: string, project?: string) =>
  session(id, date, "Work", [["What now?", text]], project);

describe("the decision log", () => {
  test("without rulings, takes what is marked or stated as a decision", () => {
    const source = session("a", "2026-01-05", "Money", [
      ["How?", "We decided to store cents, because floats drift."],
      ["And VAT?", "Round VAT once per invoice."],
      ["And refunds?", "Refund to the original card."],
    ]);
    source.entries[3].role = "decision";
    const wiki = openWiki();
    buildWiki(wiki, [takeNotes(wiki, source)]);
    const log = wiki.pages().find(({ page }) => page === "DECISIONS.md").markdown;
    expect(log.match(/(?<=^## \[.*?\] ).*/gm).sort()).toEqual(["Round VAT once per invoice", "Store cents"]);
    expect(log).toContain("**Rationale:** Because floats drift.");
  });

  test.each([
    ["We decided to store money as integer cents.", "Store money as integer cents"],
    ["Then we go with SQLite for the job queue: it needs no server.", "SQLite for the job queue"],
    ["**Decision:** pin every base image", "Pin every base image"],
    ["Going forward, migrations run before deploys.", "Migrations run before deploys"],
  ])("takes %j", (text, title) => {
    expect(logOf(said("a", "2026-01-05", text))).toContain(`## [2026-01-05] ${title}\n`);
  });

  test.each([
    "Have we decided to store money as cents?",
    "We decided nothing yet about the queue library.",
    "The parser decided to skip the broken line.",
    "I recommend integer cents for all prices.",
    "```\nWe decided to store money as cents.\n```",
  ])("passes over %j", (text) => {
    expect(logOf(said("a", "2026-01-05", text))).toBe("");
  });

  test.each([
    { name: "a reversal", later: "We decided to drop Memcached.", is: true },
    { name: "another value", later: "We settled on a cache size of 512 megabytes.", is: true },
    { name: "the same value", later: "We decided to keep the cache size at 64 megabytes.", is: false },
    {
      name: "a decision that only shares words",
      later: "We decided to monitor Memcached with Prometheus.",
      is: false,
    },
    {
      name: "a reversal in another project",
      later: "We decided to drop Memcached here.",
      project: "blog",
      is: false,
    },
  ])("marks a decision as superseded by $name: $is", ({ later, project, is }) => {
    const first = said("a", "2026-01-05", "We decided to use Memcached with a cache size of 64 megabytes.");
    const log = logOf(said("b", "2026-03-05", later, project), first);
    expect(log.match(/^## \[[\d-]+/gm)).toEqual(["## [2026-03-05", "## [2026-01-05"]);
    expect(log.includes("**Superseded** by")).toBe(is);
  });
});

describe("sources that come with rulings", () => {
  const ruled = (source, ...rulings) => ({
    ...source,
    rulings: rulings.map((ruling, at) => ({
      ...source.entries[0],
      ...{ id: `${source.id}.${at}`, type: "decision", time: Date.parse(source.date), ...ruling },
    })),
  });
  const pagesOf = (...sources) => {
    const desk = new Desk(...sources);
    desk.build();
    expect(desk.faults()).toEqual([]);
    return JSON.stringify(desk.wiki.pages());
  };

  test("log those alone, with what replaced them, and list the rules that stand", () => {
    const desk = new Desk(
      ruled(
        said("a", "2026-01-05", "We decided to use tabs."),
        { summary: "Poll the warehouse", rationale: "It has no hooks.", replacedBy: "b.0" },
        { type: "rule", summary: "Never edit a released migration.", count: 3 },
        { type: "rule", summary: "Always squash.", replacedBy: "b.1" },
      ),
      ruled(said("b", "2026-02-05", "Done."), { summary: "Take stock from webhooks" }),
    );
    desk.build();
    expect(desk.read("DECISIONS.md")).toMatch(
      /\] Poll the warehouse\n\n\*\*Superseded\*\* by \[Take stock from webhooks\].*\*\*Rationale:\*\* It has no hooks/s,
    );
    expect(desk.read("DECISIONS.md")).not.toContain("tabs");
    expect(desk.read("entities/Shop.md")).toMatch(
      /## Rules\n\n- Never edit a released migration\. \(said 3 times\).*\n\n## /,
    );
  });

  test("are superseded by what they name, or by its repeat, and never by wording", () => {
    const pages = (replacedBy?: string) =>
      pagesOf(
        ruled(said("a", "2026-01-05", "Done."), {
          summary: "We decided to use Memcached.",
          isStated: true,
          replacedBy,
        }),
        ruled(said("b", "2026-02-05", "Done."), {
          summary: "We decided to drop Memcached.",
          isStated: true,
          repeats: ["first"],
        }),
      );
    expect(pages()).not.toContain("Superseded");
    expect(pages("first")).toContain("**Superseded** by [Drop Memcached]");
  });

  test("do not repeat a reason that the title holds", () => {
    const ruling = { summary: "Name it limit to be consistent", rationale: "to be consistent." };
    expect(pagesOf(ruled(said("a", "2026-01-05", "Done."), ruling))).not.toContain("Why:");
  });

  test.each([
    ["i suggest we store totals in cents", "Store totals in cents"],
    ["We should not round line totals", "We should not round line totals"],
    ["Change the coupon expiry to: midnight in UTC", "Change the coupon expiry to: midnight in UTC"],
    ["The export has no users, so drop its old format", "The export has no users, so drop its old format"],
    ["Round once per invoice, so that totals add up", "Round once per invoice"],
  ])("head %j with the choice", (summary, title) => {
    expect(logOf(ruled(said("a", "2026-01-05", "Done."), { summary }))).toContain(`] ${title}\n`);
  });

  test("leave out the rest of a sentence that code cut in two", () => {
    const text = "So this:\n\n```\nsync\n```\n\nmay skip the ledger, because its old entries look current.";
    expect(
      pagesOf(ruled(said("a", "2026-01-05", text), { summary: "Round once per invoice" })),
    ).not.toContain("ledger");
  });

  test.each([
    { word: "ledger", count: 4, is: true },
    { word: "ledger", count: 3, is: false },
    { word: "posted", count: 4, is: false },
  ])("make a topic of $word with $count entries in a large project: $is", ({ word, count, is }) => {
    const sources = Array.from({ length: 20 }, (_, at) => {
      const summary = at < count ? `Check the ${word} (${at})` : `Step ${at}`;
      return ruled(session(`s${at}`, "2026-01-05", summary, [["Go", "Done."]]), { summary });
    });
    sources[0].entries[1].files = ["src/ledger/post.ts"];
    expect(pagesOf(...sources).includes("topics/")).toBe(is);
  });

  test("list a remedy without that day's commit, and no rare failure that an edit mended", () => {
    const desk = new Desk(ruled(said("a", "2026-01-05", "Done."), { summary: "Round once per invoice" }));
    const [place] = desk.sources[0].entries;
    const failure = (error: string, commands: string[]) => ({
      ...{ ...place, error, sessions: 2 },
      diagnosis: { ...place, text: "It fails because the total is not written yet." },
      fix: { ...place, files: ["total.ts"], commands },
    });
    const failures = [
      failure("no hooks", ["npx husky && git commit -m totals"]),
      failure("FAIL adds up", []),
    ];
    desk.build({ practices: [{ project: "shop", failures, commands: [] }] });
    expect(desk.read("entities/Shop.md")).toContain("running `npx husky`.");
    expect(desk.read("entities/Shop.md")).not.toContain("adds up");
  });

  test("cite a reason where it was said", () => {
    const source = session("a", "2026-01-05", "Stock", [["2, as the feed lags by an hour", "Fine."]]);
    const [prompt, offer] = source.entries;
    const desk = new Desk(
      ruled(source, {
        ...offer,
        summary: "Use webhooks",
        rationale: "the feed lags by an hour",
        accepted: prompt,
      }),
    );
    desk.build();
    expect(desk.read("DECISIONS.md")).toContain(
      `The feed lags by an hour ([2026-01-05, turn 0](${prompt.ref}))`,
    );
  });

  test("quote a plan only if it was approved, and nothing that was struck", () => {
    const source = said("a", "2026-01-05", "Keep the column `kind`, because old exports still name it.");
    const other = ruled(said("b", "2026-01-06", "Done."), { summary: "Round once per invoice" });
    expect(pagesOf(ruled(source), other)).toContain("old exports");
    expect(pagesOf({ ...ruled(source), struck: ["Keep the column `kind`"] }, other)).not.toContain(
      "old exports",
    );
    source.entries[1].role = "plan";
    expect(pagesOf(ruled(source), other)).not.toContain("old exports");
    expect(pagesOf(ruled(source, { ...source.entries[1], summary: "Rework the ledger" }))).toContain(
      "old exports",
    );
  });

  test.each([
    "All 214 tests pass, so the ledger change is complete and correct.",
    "I restarted the ledger service because the old process held its port.",
    "Changed the ledger to read one row instead of scanning the whole table.",
    "The ledger branch is behind origin/main, so the push was refused.",
  ])("leave out how things stood: %j", (text) => {
    expect(
      pagesOf(ruled(said("a", "2026-01-05", text), { summary: "Round once per invoice" })),
    ).not.toContain("ledger");
  });

  test("make a topic of a word only when it is a name, or files are named for it", () => {
    const sources = ["Speed up the ledger", "Round amounts in the ledger"].map((summary, at) =>
      ruled(session(`s${at}`, "2026-01-05", summary, [["Go", "Done."]]), { summary }),
    );
    expect(pagesOf(...sources)).not.toContain("topics/");
    sources[0].entries[1].files = ["src/ledger/post.ts"];
    expect(pagesOf(...sources)).toContain("topics/ledger.md");
  });

  test.each([
    ["why did we abandon the preview?", "**Reply:**"],
    ["why are invoices rounded once?", "**Rationale:**"],
    ["why are invoices rounded in Stripe?", undefined],
    ["why did we stop using Stripe?", undefined],
    ["why did we drop Stripe cards?", undefined],
    ["why are previews sent by fax?", undefined],
  ])("answer %j with its reason, or not at all", (question, field) => {
    const ask = "We do not need the preview, remove it";
    const desk = new Desk(
      ruled(
        session("a", "2026-01-05", "Scope", [
          [ask, "Agreed. The draft invoice gives customers the same totals and layout as a preview."],
        ]),
        { summary: ask },
      ),
      ruled(said("b", "2026-01-06", "Done."), {
        summary: "Round once per invoice",
        rationale: "Errors add up.",
      }),
      ruled(said("c", "2026-01-07", "Done."), {
        summary: "Take cards with Stripe",
        rationale: "Banks trust Stripe.",
      }),
    );
    desk.build();
    const [first] = queryPages(desk.wiki.pages(), question).passages;
    expect(/Reply:|Rationale:/.exec(first?.text)?.[0] ?? first).toBe(field?.replaceAll("*", ""));
  });
});

describe("a project with much history", () => {
  const PARTS =
    "cart coupon ledger mailer invoice refund basket parcel tariff voucher stock locale wallet gift";
  const sources = PARTS.split(" ").map((part, at) => {
    const source = session(
      `s${at}`,
      `2026-01-${10 + at}`,
      `fix(${at < 3 ? "task" : part}): round the ${part}`,
      [
        [
          "Why is it off?",
          `The root cause is that the ${part} task keeps amounts as floats of ${at + 20} bits.`,
        ],
      ],
    );
    source.entries[1].files = [`src/${part}.ts`];
    return source;
  });

  test("keeps its explanations on a page of their own, without those that a person deleted", () => {
    const desk = new Desk(...sources.slice(0, 6));
    desk.build();
    const page = desk.read("entities/Shop.md");
    writeFileSync(
      join(desk.root, "entities/Shop.md"),
      page.replace(/^- .*the mailer task.*\n/m, "").replace("the invoice task", "our own bill"),
    );
    desk.sources = sources;
    desk.build();
    desk.build();
    expect(desk.read("entities/Shop.md")).toMatch(
      /## Causes found\n\n- 2026-01-23: \[fix\(gift\).* The root cause/,
    );
    expect(desk.read("entities/Shop.md")).toContain("our own bill");
    expect(desk.read("entities/ShopExplanations.md")).toContain("the refund task");
    expect(desk.read("entities/ShopExplanations.md")).not.toMatch(/the (?:mailer|invoice) task/);
    expect(desk.faults().filter(({ type }) => type === "dead-link")).toEqual([]);
  });

  test("has a topic for a scope of its commits, though that is a common word", () => {
    expect(new Desk(...sources).build().created).toContain("topics/task.md");
  });
});

test("a reason that names the subject answers a why whose last word is the asker's own", () => {
  const decision = "We decided to shrink the “gift wrap” banner, because it is a partner's offer.";
  const desk = new Desk(session("a", "2026-01-05", "Plan", [["How?", decision]]));
  desk.build();
  const answers = (question: string) => queryPages(desk.wiki.pages(), question).answerable;
  expect(answers("why is the gift wrap banner tiny")).toBe(true);
  expect(answers("why did we shrink the gift wrap banner in Go")).toBe(false);
  expect(answers("why is the gift wrap banner hidden on tablets")).toBe(false);
});

test("a build for one project adds no other, and keeps those that the wiki has", () => {
  const decided = (project: string) =>
    session(project, "2026-01-05", "Plan", [["How?", `We decided to host ${project} in Oslo.`]], project);
  const desk = new Desk(...["shop", "blog", "infra"].map(decided));
  expect(desk.build({ only: ["shop"] }).created).toEqual(["DECISIONS.md", "entities/Shop.md", "index.md"]);
  expect(desk.build({ only: ["blog"] })).toMatchObject({ created: ["entities/Blog.md"], removed: [] });
  expect(desk.read("DECISIONS.md")).toMatch(/^(?!.*infra)(?=.*shop).*blog/s);
});

test("a concept of several sources gets a page in the usual layout", () => {
  const desk = new Desk(redisIn, redisOut);
  expect(desk.build().created).toEqual(["DECISIONS.md", "entities/Shop.md", "index.md", "topics/redis.md"]);
  const page = desk.read("topics/redis.md");
  expect(page.match(/^(?:#|> ).*/gm)).toEqual([
    "# Redis",
    "## Decisions",
    "## Relationships",
    "## Details",
    "### 2026-07-01 (s2) Stale prices from Redis",
    "## Sessions",
    "> Source: [2026-02-01 claude:s1]",
    "> Source: [2026-07-01 claude:s2]",
  ]);
  expect(page).toContain(`stale for ten minutes. ([2026-07-01, turn 0](${reply("s2")}))`);
  expect(desk.faults()).toEqual([]);
});

test("a word in two senses makes no topic", () => {
  const desk = new Desk(
    session("a", "2026-01-01", "Timeouts at the gateway", [
      ["Why?", "The gateway captured the money after our charge had timed out."],
    ]),
    session(
      "b",
      "2026-02-01",
      "Cost of the gateway",
      [["Why?", "All traffic of the subnet passes the gateway and is billed by volume."]],
      "infra",
    ),
  );
  expect(desk.build().created).toEqual(["index.md"]);
});

test("an ignored name loses its page, and the links to it", () => {
  const desk = new Desk(redisIn, redisOut);
  desk.build();
  expect(desk.build({ ignore: ["redis"] }).removed).toEqual(["topics/redis.md"]);
  expect(desk.faults()).toEqual([]);
});

test("building step by step gives the pages of building at once, in any order", () => {
  const [grown, whole] = [new Desk(redisIn), new Desk(redisGone, redisOut, redisIn)];
  for (const source of [redisOut, redisGone]) {
    grown.build();
    grown.sources.push(source);
  }
  grown.build();
  whole.build();
  expect(grown.files()).toEqual(whole.files());
});

describe("a person's text", () => {
  const PAGE = "topics/redis.md";
  function rebuilt(change) {
    const desk = new Desk(redisIn, redisOut);
    desk.build();
    desk.edit(PAGE, change);
    const edited = desk.read(PAGE);
    desk.build();
    expect(desk.read(PAGE)).toBe(edited);
    desk.sources.push(redisGone);
    desk.build();
    expect(desk.build().updated).toEqual([]);
    expect(desk.read(PAGE)).toContain("No client has connected");
    return desk.read(PAGE);
  }

  test("stays where it was added", () => {
    const own = "My note.\n\n\n```sh\n# not a heading\n\nredis-cli\n```";
    const page = rebuilt(
      (text) =>
        `---\ntags: [cache]\n---\n${text.replace("## Decisions", `${own}\n\n## Decisions`)}\n## Mine\n\nMore.\n`,
    );
    expect(page).toContain(`${own}\n\n## Decisions`);
    expect(page).toMatch(/^---\ntags: \[cache\]\n---\n# Redis\n.*claude:s3\]\n\n## Mine\n\nMore\.\n$/s);
  });

  test("wins over the built text that it changed", () => {
    const page = rebuilt((text) =>
      text.replace("The importer writes past Redis", "Our old cache").replace("## Details", "## History"),
    );
    expect(page).toContain("Our old cache");
    expect(page).not.toMatch(/writes past|## Details/);
    expect(page).toMatch(/## History\n\n### 2026-07-01/);
  });

  test("is a deletion too", () => {
    expect(rebuilt((text) => text.replace(/^- .*ten minutes.*\n/m, ""))).not.toContain("ten minutes");
  });

  test("keeps its line ends", () => {
    expect(rebuilt((text) => text.replaceAll("\n", "\r\n"))).not.toMatch(/[^\r]\n/);
  });

  test("outlives the built part of its page", () => {
    const desk = new Desk(redisIn, redisOut);
    desk.build();
    desk.edit(PAGE, (text) => text.replace("## Decisions", "Mine.\n\n## Decisions"));
    desk.build({ ignore: ["Redis"] });
    expect(desk.read(PAGE)).toBe("# Redis\n\nMine.\n");
  });

  test("survives any mixture of edits", () => {
    const own = fc.constantFrom("Note N.", "- item N", "## Part N", "### Aside N", "> quote N");
    const edits = fc.array(fc.tuple(fc.nat(40), fc.boolean(), own), { maxLength: 6 });
    fc.assert(
      fc.property(edits, (list) => {
        const desk = new Desk(redisIn, redisOut);
        desk.build();
        const blocks = desk.read(PAGE).trim().split(/\n+/);
        for (const [number, [at, replaces, text]] of list.entries())
          blocks.splice(at % blocks.length, Number(replaces), text.replace(/N\.?$/, `own${number}`));
        desk.write(PAGE, blocks.join("\n\n"));
        desk.sources.push(redisGone);
        desk.build();
        expect(desk.read(PAGE).match(/.*own\d/g) ?? []).toEqual(
          blocks.filter((block) => /own\d/.test(block)),
        );
        expect(desk.build().updated).toEqual([]);
      }),
      { numRuns: 40 },
    );
  });

  test("is safe when the record of what was built is lost", () => {
    const desk = new Desk(redisIn, redisOut);
    desk.build();
    desk.edit(PAGE, (text) => `${text}\nMine.\n`);
    rmSync(join(desk.root, ".backtrail"), { recursive: true });
    expect(desk.build().updated).toEqual([]);
  });
});

test("quoted text stays text, and its secrets are masked", () => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const text = `We decided to allow <img src=x> and [[Home]] and #tags with ${secret} in \`<b>\` titles.`;
  const desk = new Desk(session("a", "2026-01-01", `<script> [x](y) ${secret}`, [["So?", text]]));
  desk.build();
  expect(desk.read("DECISIONS.md")).toContain(
    "allow \\<img src=x> and \\[\\[Home\\]\\] and \\#tags with \\[REDACTED:",
  );
  expect(desk.read("DECISIONS.md")).toContain("\\<script> \\[x\\](y)");
  expect(JSON.stringify(desk.files())).not.toContain(secret);
  expect(desk.faults()).toEqual([]);
});

test("a removed source leaves no word behind, and the next build makes the pages whole", () => {
  const desk = new Desk(redisIn, redisOut, redisGone);
  desk.build();
  removeSources(desk.wiki, { ids: ["s2"], isTheirs: (ref) => ref.includes("//s2/") });
  expect(
    desk.wiki
      .pages()
      .map(({ markdown }) => markdown)
      .join(),
  ).not.toMatch(/s2|drop.redis|stale/i);
  desk.sources = [redisIn, redisGone];
  desk.build();
  const fresh = new Desk(redisIn, redisGone);
  fresh.build();
  expect(desk.files()).toEqual(fresh.files());
});

test("new rules mask the pages, whose built text stays built", () => {
  const desk = new Desk(redisIn, redisOut);
  desk.build();
  const strict = openWiki({ root: desk.root, redact: (text) => text.replaceAll("importer", "MASK") });
  expect(redactPages(strict).updated).toEqual(["entities/Shop.md", "topics/redis.md"]);
  desk.sources = [redisIn];
  expect(desk.build().removed).toEqual(["topics/redis.md"]);
});
