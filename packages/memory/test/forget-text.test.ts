import { filesWith, MASK, twoMachines } from "@backtrail/testing/data-folder";
import { filesIn, temporaryHome } from "@backtrail/testing/home";
import { promptsOf } from "@backtrail/testing/results";
import { claude } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const SECRET = "plumQuartz!7";
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");

test.each([
  { name: "a blank line after it", text: `${SECRET}\n\n` },
  { name: "spaces and CRLF", text: Buffer.from(` ${SECRET} \r\n`) },
  { name: "a byte order mark", text: `\uFEFF${SECRET}` },
  { name: "UTF-16", text: utf16(`${SECRET}\r\n`) },
  { name: "big-endian UTF-16", text: utf16(SECRET).swap16() },
])("takes a text with $name", async ({ text }) => {
  const memory = await temporaryHome(claude("s1").turn(`use ${SECRET}.`)).open();
  const { texts } = await memory.forget({ text });
  expect(await promptsOf(memory, "s1")).toEqual([`use ${MASK}.`]);
  expect(texts).toEqual([{ line: null, status: "found", forms: ["as given"] }]);
});

test.each([Buffer.from("pässword", "latin1"), Buffer.from(SECRET, "utf16le")])(
  "refuses a file whose encoding it cannot tell",
  async (text) => {
    await expect((await temporaryHome().open()).forget({ text })).rejects.toThrow(/UTF-8/);
  },
);

test("takes one secret a line, and says which were not found", async () => {
  const memory = await temporaryHome(
    claude("s1").turn(`${SECRET} and hunter2, then correct horse battery, done`),
  ).open();
  const { texts } = await memory.forget({
    text: `hunter2\n\n${SECRET}\nabsent-key\ncorrect horse battery\ndone\n`,
  });
  expect(texts.map(({ line, status }) => `${line} ${status}`)).toEqual([
    "null not_found",
    "1 found",
    "3 found",
    "4 not_found",
    "5 found",
    "6 ordinary",
  ]);
  expect(await promptsOf(memory, "s1")).toEqual([`${MASK} and ${MASK}, then ${MASK}, done`]);
});

test("masks a key of several lines whole and line by line, and spares its ordinary lines elsewhere", async () => {
  const body = "QUJD3kZXplumR2hpSktMbW5vUFFSc3R1";
  const key = [
    "{",
    '  "type": "service_account",',
    "-----BEGIN LICENCE-----",
    body,
    "-----END LICENCE-----",
    "}",
  ];
  const innocent = 'if (a) { "type": "service_account", } -----BEGIN LICENCE-----';
  const memory = await temporaryHome(
    claude("s1").turn(key.join("\r\n")).turn(`4\t${body}`).turn(innocent),
  ).open();
  const { texts } = await memory.forget({ text: `${key.join("\n")}\n` });
  expect(texts[0]).toEqual({ line: null, status: "found", forms: ["with other line ends"] });
  expect(await promptsOf(memory, "s1")).toEqual([MASK, `4\t${MASK}`, innocent]);
});

test("finds a copy that is escaped for HTML or a shell", async () => {
  const session = claude("s1").turn("<b>plum&amp;Q&#39;z 7</b>").turn("login plum\\&Q\\'z\\ 7");
  const memory = await temporaryHome(session).open();
  const { texts } = await memory.forget({ text: "plum&Q'z 7" });
  expect(texts[0].forms).toEqual(["escaped for HTML or a shell"]);
  expect(await promptsOf(memory, "s1")).toEqual([`<b>${MASK}</b>`, `login ${MASK}`]);
});

test("renames the wiki pages whose file names hold it, and their links follow", async () => {
  const home = temporaryHome(claude("s1").turn("the gate opens"))
    .write(".backtrail/wiki/topics/gate-plumquartz-7.md", `# Gate ${SECRET}\n\nIt opens.\n`)
    .write(`.backtrail/wiki/notes/${SECRET}.md`, "See [the gate](../topics/gate-plumquartz-7.md#top).\n");
  const memory = await home.open();
  expect((await memory.forget({ text: SECRET })).remaining).toEqual([]);
  expect(filesWith(home.data, "plumquartz")).toEqual([]);
  expect(filesIn(home.at(".backtrail/wiki")).join()).not.toMatch(/plumquartz/i);
  expect(filesWith(home.at(".backtrail/wiki/notes"), "(../topics/gate-redacted-forgotten.md#top)")).toEqual([
    "redacted-forgotten.md",
  ]);
  expect(filesWith(home.at(".backtrail/wiki/topics"), "It opens.")).toEqual(["gate-redacted-forgotten.md"]);
});

test("shows every form in the question, and keeps each out of later turns and other machines", async () => {
  const copies = [
    SECRET.toUpperCase(),
    "plum\x1b[31mQuartz\x1b[0m!7",
    "plumQuartz%217",
    Buffer.from(`bob:${SECRET}`).toString("base64"),
  ];
  const said = (id: string) =>
    copies.reduce((session, copy) => session.run("cat log", `got ${copy}`), claude(id).turn("look"));
  const { a, b, homeA, homeB, shared, syncAll } = await twoMachines([said("s1")], [said("s2")]);
  await b.sync(shared);
  const shown = [];
  const { remaining } = await a.forget({
    text: SECRET,
    confirm: ({ texts }) => shown.push(...texts[0].forms) > 0,
  });
  expect(shown.sort()).toEqual(["URL-encoded", "in another case", "in base64", "with colour codes"]);
  expect(remaining).toEqual([]);
  homeB.save(said("s3"));
  await syncAll();
  for (const piece of ["PLUMQUARTZ", "31mQuartz", "plumQuartz", copies[3].slice(6, -4)])
    expect([homeA.data, homeB.data, shared].flatMap((folder) => filesWith(folder, piece))).toEqual([]);
});

test("says so when nothing matched, and still keeps the text out", async () => {
  const home = temporaryHome(claude("s1").turn("walrus"));
  const memory = await home.open();
  expect(await memory.forget({ text: SECRET })).toMatchObject({
    texts: [{ status: "not_found" }],
    warnings: [expect.stringMatching(/not found/)],
  });
  await home.save(claude("s2").turn(SECRET)).refreshed();
  expect((await memory.forget({ text: SECRET })).texts).toMatchObject([{ status: "already_forgotten" }]);
});
