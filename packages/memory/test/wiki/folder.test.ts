import { renameSync } from "node:fs";
import { temporaryHome } from "@backtrail/testing/home";
import { textsIn } from "@backtrail/testing/temporary";
import { claude } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const NOTES = {
  "index.md": "# Home\n\nMy walrus diary.\n",
  "SCHEMA.md": "The walrus tables.\n",
  "entities/Shop.md": "A walrus sells plumquartz ([source](backtrail://aaaaaaaa-1/turn/0)).\n",
};
const IN_VAULT = { wiki: { folder: "~/vault" } };

function withVault() {
  const home = temporaryHome(
    claude("aaaaaaaa-1").turn("Queue?", "We decided to keep jobs in Postgres."),
    claude("bbbbbbbb-2").turn("Mail?", "We decided to send mail through the plumquartz relay."),
  );
  for (const [name, text] of Object.entries(NOTES)) home.write(`vault/${name}`, text);
  return { home, vault: () => textsIn(home.at("vault")) };
}

async function built(home, config: object = IN_VAULT) {
  home.configure(config);
  const memory = await home.refreshed();
  await memory.wikiBuild();
  return memory;
}

test("the other notes of a vault are not changed, listed, searched or forgotten", async () => {
  const { home, vault } = withVault();
  const memory = await built(home);
  expect((await memory.wikiPages()).pages.map(({ title }) => title)).toEqual(["Decisions", "shop"]);
  expect((await memory.search("walrus")).results).toEqual([]);
  expect((await memory.wikiInstructions()).isCustom).toBe(false);

  home.append("vault/DECISIONS.md", "\nMy narwhal remark.\n");
  await memory.refresh();
  expect((await memory.search("narwhal", { kind: "wiki" })).results).toHaveLength(1);

  await memory.forget({ session: "aaaaaaaa-1" });
  await memory.forget({ text: "plumquartz" });
  expect(vault()).toMatchObject(NOTES);
  expect(vault()["DECISIONS.md"].match(/^## .*Send mail/gm)).toHaveLength(1);
  expect(vault()["DECISIONS.md"]).not.toMatch(/postgres|plumquartz/i);
});

test("a note with the name of the decision log stops the build", async () => {
  const { home, vault } = withVault();
  home.write("vault/DECISIONS.md", "Mine.\n");
  await expect(built(home)).rejects.toThrow(/DECISIONS\.md is not a page of this wiki/);
  expect(vault()).toEqual({ ...NOTES, "DECISIONS.md": "Mine.\n" });
});

test("the pages follow the setting, with their edits, there and back", async () => {
  const { home, vault } = withVault();
  await built(home, {});
  home.write(".backtrail/wiki/mine.md", "My narwhal remark.\n");
  await built(home);
  expect(vault()).toMatchObject({ ...NOTES, "mine.md": "My narwhal remark.\n" });
  expect(JSON.stringify(textsIn(home.at(".backtrail/wiki")))).not.toMatch(/narwhal|Postgres/);
  await built(home, {});
  expect(Object.keys(vault()).sort()).toEqual([".backtrail/written.json", ...Object.keys(NOTES)].sort());
  expect(textsIn(home.at(".backtrail/wiki"))["mine.md"]).toContain("narwhal");
});

test("a backup holds the pages alone, and a restore writes only where the wiki is here", async () => {
  const { home, vault } = withVault();
  const memory = await built(home);
  home.append("vault/DECISIONS.md", "\nMy narwhal remark.\n");
  const file = home.at("all.backup");
  await memory.backup(file);

  const other = temporaryHome();
  const { warnings } = await (await other.open()).backup(file, { restore: true });
  expect(warnings.join()).toContain('"wiki.folder": "~/vault" was left out');
  const restored = JSON.stringify(textsIn(other.at(".backtrail/wiki")));
  expect(restored).toContain("narwhal");
  expect(restored).not.toContain("walrus");

  const before = vault();
  home.remove("vault/DECISIONS.md");
  await memory.backup(file, { restore: true });
  expect(vault()).toEqual(before);
});

test("what is forgotten while the folder is away leaves it when it is back", async () => {
  const { home, vault } = withVault();
  home.write("disk/notes/note.md", "Mine.\n");
  const memory = await built(home, { wiki: { folder: "~/disk/notes" } });
  renameSync(home.at("disk"), home.at("away"));
  await memory.forget({ session: "aaaaaaaa-1" });
  await expect(memory.wikiBuild()).rejects.toThrow(/disk does not exist.*"wiki\.folder"/);
  renameSync(home.at("away"), home.at("disk"));
  await memory.refresh();
  const log = textsIn(home.at("disk/notes"))["DECISIONS.md"];
  expect([log.includes("Postgres"), log.includes("relay"), vault()]).toEqual([false, true, NOTES]);
});

test("a vault that is also a source does not quote the wiki's own pages", async () => {
  const { home } = withVault();
  const memory = await built(home, {
    wiki: { folder: "~/vault", sources: [{ kind: "arbitrary-md", root: "~/vault" }] },
  });
  expect(await memory.wikiBuild()).toMatchObject({ read: 0, updated: [] });
});
