import { cpSync } from "node:fs";
import { hostname } from "node:os";
import { fileURLToPath } from "node:url";
import { temporaryHome } from "@backtrail/testing/home";
import { expect, test } from "vitest";

// A release wrote these files, and every later one must open them. Never change them: add a folder beside this one.
const STORED = fileURLToPath(new URL("./fixtures/release-2", import.meta.url));
const SESSIONS = ["alpha", "alpha-fork", "beta", "gamma", "orphan"];

function homeWithCopy() {
  const home = temporaryHome();
  cpSync(STORED, home.at("stored"), { recursive: true });
  return home;
}

async function expectHistory(memory, machine = "laptop") {
  const sessions = Object.fromEntries((await memory.sessions()).map((each) => [each.sessionId, each]));
  expect(Object.keys(sessions).sort()).toEqual(SESSIONS);
  expect(sessions).toMatchObject({
    alpha: { tags: ["keep"] },
    "alpha-fork": { parentSessionId: "alpha" },
    gamma: { state: "archived" },
  });
  for (const word of ["okapi", "tapir", "ibex", "marten", "quokka"]) {
    const { results } = await memory.search(word, { kind: "prompt" });
    expect(results, word).toMatchObject([{ hits: [{ machine }] }]);
  }
  expect((await memory.context("orphan", { turn: 1 })).userMessage).toContain("quokka");
  expect((await memory.events({ type: "custom,git,research" })).map(({ summary }) => summary).sort()).toEqual(
    ["Fetched: https://docs.example.com/money", "Shipped 1.2", "[other] Commit abc1234: Round once"],
  );
  expect(await memory.focus("shop")).toMatchObject({
    openThreads: [{ text: "Refunds" }],
    openInvestigations: [{ outcome: "open" }],
  });

  await memory.log({ type: "note", summary: "It was swordfish-4471, wombat" });
  await memory.refresh();
  expect((await memory.search("wombat")).results[0].hits[0].snippet).not.toContain("swordfish");
}

test("a data folder opens whole, with its config, wiki, usage log and what it has forgotten", async () => {
  const home = homeWithCopy();
  const memory = await home.refreshed({ env: { BACKTRAIL_HOME: home.at("stored/data") } });
  expect((await memory.doctor({ deep: true })).checks.filter(({ status }) => status === "damage")).toEqual(
    [],
  );
  expect(await memory.sessions({ project: "store" })).toHaveLength(SESSIONS.length);
  expect((await memory.wikiQuery("why is money stored as integer cents?")).answerable).toBe(true);
  expect((await memory.wikiCheck()).faults).toEqual([]);
  expect(JSON.stringify(await memory.stats())).toContain("okapi");
  // Under another host name, it is the same machine renamed.
  await expectHistory(memory, hostname());
});

test("a backup is restored", async () => {
  const home = homeWithCopy();
  const memory = await home.open();
  await memory.backup(home.at("stored/history.backup"), { restore: true });
  await memory.refresh();
  await expectHistory(memory);
});

test("a shared folder is synced", async () => {
  const home = homeWithCopy();
  const memory = await home.open();
  await memory.sync(home.at("stored/shared"));
  await memory.refresh();
  await expectHistory(memory);
});

test("an exported session is imported", async () => {
  const home = homeWithCopy();
  const memory = await home.open();
  await memory.importSession(home.at("stored/beta.json"));
  await memory.refresh();
  expect((await memory.context("beta", { turn: 0 })).userMessage).toBe("Check the refunds, ibex");
});
