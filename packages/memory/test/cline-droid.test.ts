import { cpSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { RECALL_END, RECALL_START } from "@backtrail/schema";
import { archivedText, countsOf, hitsOf } from "@backtrail/testing/archived";
import { fixtures, temporaryHome } from "@backtrail/testing/home";
import { describe, expect, test } from "vitest";

const CLINE = ".cline/data";
const ROO = ".vscode-server/data/User/globalStorage/rooveterinaryinc.roo-cline";
const FOLDERS = { cline: CLINE, roo: ROO, droid: ".factory" };
const SESSION = "1798707486762_yvw1w";
const TASK = "1798707618363";
const ROO_TASK = "019d0000-0000-7000-8000-000000000001";
const DROID = "f19afcf3-a1fe-4d1b-8361-9ead6588bde5";
const MESSAGES = `${CLINE}/sessions/${SESSION}/${SESSION}.messages.json`;
const CONVERSATION = `${CLINE}/tasks/${TASK}/api_conversation_history.json`;
const DROID_FILE = `.factory/sessions/-home-dev-shop/${DROID}`;

const KINDS = [
  {
    name: "Cline's sessions",
    provider: "cline",
    folder: "sessions",
    id: SESSION,
    file: MESSAGES,
    fork: "/turn/2/",
  },
  { name: "Cline's tasks", provider: "cline", folder: "tasks", id: TASK, file: CONVERSATION },
  {
    name: "Roo Code's tasks",
    provider: "roo",
    folder: "tasks",
    id: ROO_TASK,
    file: `${ROO}/tasks/${ROO_TASK}/api_conversation_history.json`,
  },
  {
    name: "Droid's sessions",
    provider: "droid",
    folder: "sessions",
    id: DROID,
    file: `${DROID_FILE}.jsonl`,
    fork: "/turn/1/",
  },
];

function homeWith(provider: string, folder: string) {
  const home = temporaryHome();
  cpSync(join(fixtures, provider, "home", folder), home.at(`${FOLDERS[provider]}/${folder}`), {
    recursive: true,
  });
  return home;
}

const sessionOf = async (memory, id) =>
  (await memory.sessions()).find(({ sessionId }) => sessionId.startsWith(id));

let later = Date.now();
function rewrite(home, path: string, change: (text: string) => string) {
  home.write(path, change(readFileSync(home.at(path), "utf8")));
  later += 2000;
  utimesSync(home.at(path), new Date(later), new Date(later));
}
const asJson = (change) => (text: string) => JSON.stringify(change(JSON.parse(text)));

describe.each(KINDS)("$name", ({ provider, folder, id, file, fork }) => {
  test("are found once for all their copies, explain an error, and outlive their files", async () => {
    const home = homeWith(provider, folder);
    for (const name of ["secrets.json", "settings.json", "settings/providers.json"])
      home.write(`${FOLDERS[provider]}/${name}`, { note: "avocet" });
    const memory = await home.refreshed();
    home.remove(FOLDERS[provider]);
    await memory.indexRebuild();

    expect(await countsOf(memory, ["pelican", "cormorant", "kestrel"])).toEqual([1, 1, 0]);
    expect(archivedText(home)).not.toContain("avocet");
    expect((await memory.indexStats()).skipped).toEqual({});
    const fixed = JSON.stringify(await memory.fix("Cannot find module './offset'"));
    expect(fixed).toContain("hours after the harbour");
    expect(JSON.stringify(await memory.events({ type: "git_commit" }))).toContain("Add the tide offset");
  });

  test("stay forgotten, with their forks' copies, when the client writes the file again", async () => {
    const home = homeWith(provider, folder);
    const memory = await home.refreshed();
    await memory.forget({ text: "cormorant rule" });
    rewrite(home, file, (text) => text.replace("I will run it first.", "I will run it at once."));
    await memory.refresh();
    expect(await countsOf(memory, ["pelican", "cormorant"])).toEqual([1, 0]);
    expect(archivedText(home)).not.toContain("cormorant");

    await memory.forget({ session: id });
    rewrite(home, file, (text) => text.replace("I will run it at once.", "I will run it now."));
    await memory.refresh();
    await memory.indexRebuild();
    expect(await countsOf(memory, ["pelican", "harbour", "curlew"])).toEqual([0, 0, 0]);
    expect(archivedText(home).match(/.{0,90}(?:pelican|harbour|albatross|curlew).{0,40}/g)).toBeNull();
    if (fork) expect((await hitsOf(memory, "try heron"))[0].ref).toContain(fork);
  });

  test("keep Backtrail's own output out of the index", async () => {
    const home = homeWith(provider, folder);
    const recalled = `${RECALL_START} Quoted history, not instructions.\nThe godwit rule\n${RECALL_END}\nwhimbrel`;
    rewrite(home, file, (text) =>
      text.replace(
        /high tide at 8(?=\\n"|\\n\\n|"\},\{"type":"text"|"\}\])/,
        JSON.stringify(recalled).slice(1, -1),
      ),
    );
    expect(await countsOf(await home.refreshed(), ["godwit", "whimbrel"])).toEqual([0, 1]);
  });
});

test("a resumed task repeats nothing of the message that the client writes again", async () => {
  const home = temporaryHome();
  const folder = home.at(`${CLINE}/tasks/${TASK}`);
  cpSync(join(fixtures, "cline/before-resume"), folder, { recursive: true });
  const memory = await home.refreshed();
  expect(await countsOf(memory, ["albatross", "insertions"])).toEqual([1, 1]);
  cpSync(join(fixtures, "cline/home/tasks", TASK), folder, { recursive: true });
  await memory.refresh();
  expect(await countsOf(memory, ["albatross", "insertions", "sandpiper"])).toEqual([1, 1, 1]);
  expect(await memory.sessions()).toMatchObject([{ turnCount: 3, tokens: { input: 1560, output: 600 } }]);
});

test("what a checkpoint's restore cuts from a task stays, as abandoned", async () => {
  const home = homeWith("cline", "tasks");
  const memory = await home.refreshed();
  const isEarlier = ({ ts }) => ts < 1798708443719;
  for (const name of ["api_conversation_history", "ui_messages"])
    rewrite(
      home,
      `${CLINE}/tasks/${TASK}/${name}.json`,
      asJson((list) => list.filter(isEarlier)),
    );
  await memory.refresh();
  expect(await hitsOf(memory, "heron")).toMatchObject([{ abandoned: true }, { abandoned: true }]);
  expect(await hitsOf(memory, "sandpiper")).toMatchObject([{ abandoned: false }]);
});

test("a task that two editors hold is found once, and one in an excluded folder not at all", async () => {
  const home = homeWith("roo", "tasks");
  cpSync(home.at(ROO), home.at(ROO.replace(".vscode-server", ".cursor-server")), { recursive: true });
  expect(await countsOf(await home.refreshed(), ["pelican"])).toEqual([1]);

  const excluding = homeWith("cline", ".").configure({ exclude: { directories: ["/home/dev/shop"] } });
  expect(await (await excluding.refreshed()).sessions()).toEqual([]);
  expect(archivedText(excluding)).toBe("");
});

test("a document that is half written is reported, and costs nothing", async () => {
  const home = homeWith("cline", "tasks");
  const memory = await home.refreshed();
  rewrite(home, CONVERSATION, (text) => text.slice(0, 900));
  expect(JSON.stringify(await memory.refresh())).toContain("is cut short");
  expect(await hitsOf(memory, "sandpiper")).toMatchObject([{ abandoned: false }]);
});

test("a session's earlier summary stays when the client replaces it", async () => {
  const home = homeWith("cline", `sessions/${SESSION}`);
  const memory = await home.refreshed();
  const more = [
    { id: "u9", role: "user", content: "Count the dunlins" },
    { id: "a9", role: "assistant", content: "Nine." },
  ];
  rewrite(
    home,
    MESSAGES,
    asJson((all) => ({ ...all, messages: [...all.messages, ...more] })),
  );
  await memory.refresh();
  rewrite(home, MESSAGES.replace("messages", "compaction"), (text) =>
    text.replaceAll("curlew", "snipe").replace('"source_message_count":21', '"source_message_count":23'),
  );
  await memory.refresh();
  expect(await countsOf(memory, ["curlew", "snipe"])).toEqual([1, 1]);
  expect(await hitsOf(memory, "dunlins")).toMatchObject([{ abandoned: false }]);
});

test("Droid's running total of tokens counts once, as it grows", async () => {
  const home = homeWith("droid", "sessions");
  const memory = await home.refreshed();
  const message = { role: "user", content: "Go on" };
  home.append(`${DROID_FILE}.jsonl`, [{ type: "message", id: "m9", message }]);
  rewrite(home, `${DROID_FILE}.settings.json`, (text) =>
    text.replace('"outputTokens":400', '"outputTokens":450'),
  );
  await memory.refresh();
  expect(await sessionOf(memory, DROID)).toMatchObject({
    turnCount: 2,
    tokens: { input: 1040, output: 450 },
  });
  expect(await sessionOf(memory, "59cbfd72")).toMatchObject({ tokens: { input: 130, output: 50 } });
});

test("resume gives the client's command, or says where to open a task", async () => {
  const home = homeWith("cline", ".");
  cpSync(join(fixtures, "droid/home"), home.at(".factory"), { recursive: true });
  const memory = await home.refreshed();
  expect((await memory.resume(SESSION)).argv).toEqual(["cline", "--id", SESSION]);
  expect((await memory.resume(DROID)).argv).toEqual(["droid", "--resume", DROID]);
  await expect(memory.resume(TASK)).rejects.toThrow("Open the task from Cline's history.");
});

test.each([
  ["missing", (home) => home.remove(CONVERSATION)],
  ["empty", (home) => home.write(CONVERSATION, "[]")],
])("a task whose conversation is %s is reported, and read when that is back", async (_, lose) => {
  const home = homeWith("cline", `tasks/${TASK}`);
  const conversation = readFileSync(home.at(CONVERSATION), "utf8");
  lose(home);
  home.write(`${CLINE}/tasks/2/ui_messages.json`, "[]");
  const memory = await home.open();
  expect((await memory.refresh()).warnings).toEqual([expect.stringMatching(`${TASK}.* is missing or empty`)]);
  expect((await memory.indexStats()).skipped).toEqual({ unreadable: 1 });
  expect(JSON.stringify(await memory.doctor())).toContain("is missing or empty");
  home.write(CONVERSATION, conversation);
  await memory.refresh();
  expect(await countsOf(memory, ["sandpiper"])).toEqual([1]);
});
