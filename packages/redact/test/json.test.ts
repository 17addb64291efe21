import { githubToken, keyLines, noise, tokens } from "@backtrail/testing/secrets";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createRedactor } from "../src/index.js";

const { redact, redactJson } = createRedactor();
const MASK = "[REDACTED:github-token]";
const escaped = (text) =>
  [...text].map((c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`).join("");

test.each([
  ["a token written as \\u escapes", `{"a":"${escaped(githubToken)}"}`, `{"a":"${MASK}"}`],
  ["escaped slashes", '{"a":"db:\\/\\/u:hunter2@h\\/x"}', '{"a":"db:\\/\\/u:[REDACTED:url-password]@h\\/x"}'],
  [
    "an escaped field name",
    `{"${escaped("password")}":"hunter2"}`,
    `{"${escaped("password")}":"[REDACTED:password]"}`,
  ],
  ["a field of the line", '{"password" : "a b\\"c", "n":1}', '{"password" : "[REDACTED:password]", "n":1}'],
  [
    "a header field",
    '{"Authorization":"Basic dXNlcjpwYXNz"}',
    '{"Authorization":"Basic [REDACTED:authorization]"}',
  ],
  [
    "colour codes in a name and in a token",
    `["DB_\\u001b[31mPASS\\u001b[KWORD=hunter2\\u001b[0m x", "gh\\u001b[m${githubToken.slice(2)}"]`,
    `["DB_\\u001b[31mPASS\\u001b[KWORD=[REDACTED:password]\\u001b[0m x", "${MASK}"]`,
  ],
  ["a numeric password", '{"password":123456}', '{"password":"[REDACTED:password]"}'],
  [
    "a nested numeric password",
    '["{\\"password\\":123456}"]',
    '["{\\"password\\":\\"[REDACTED:password]\\"}"]',
  ],
  ["an argument list", '["login","--password","hunter2"]', '["login","--password","[REDACTED:password]"]'],
  ["a token used as a key", `{"${githubToken}":1}`, `{"${MASK}":1}`],
  [
    "a line with a BOM, a CR and unusual spellings",
    `\uFEFF{ "n":1.0e3, "a":"\\u00e9\\ud83d\\/\\n${githubToken}\\t😀" }\r`,
    `\uFEFF{ "n":1.0e3, "a":"\\u00e9\\ud83d\\/\\n${MASK}\\t😀" }\r`,
  ],
  ["a line with its end cut off", `{"a":"x\\n${githubToken}\\u00`, `{"a":"x\\n${MASK}\\u00`],
  ["a line with its start cut off", `x","b":"y\\n${githubToken}"}`, `x","b":"y\\n${MASK}"}`],
  ["a line with a bad escape", `{"a":"\\q ${githubToken}"}`, `{"a":"\\q ${MASK}"}`],
  ["a line that is no JSON", `warning: ${githubToken}`, `warning: ${MASK}`],
])("masks %s and changes nothing else", (_, line, want) => {
  expect(redactJson(line)).toBe(want);
  expect(redactJson(want)).toBe(want);
});

test("leaves signatures and encrypted content alone", () => {
  const line = JSON.stringify({
    signature: `E${noise(400)}==`,
    encrypted_content: `gAAAAA${noise(90)}_hf_${noise(90)}`,
  });
  expect(redactJson(line)).toBe(line);
});

test("a private key in nested JSON leaves that JSON and the fields beside it whole", () => {
  const line = (key) =>
    JSON.stringify({ a: JSON.stringify([`\u0000${key}`]), b: [JSON.stringify([key]), "c"] });
  expect(redactJson(line(keyLines().slice(2).join("\n")))).toBe(line("[REDACTED:private-key]"));
});

const fragments = fc.constantFrom(
  ...tokens.slice(0, 12).map(([, token]) => token),
  ...keyLines(),
  ...["password", "API_KEY", "token", "Authorization", "Bearer ", "--password ", "db://u:", "@h", "hunter2"],
  ...[
    "=",
    ": ",
    ":",
    '"',
    "'",
    "\\",
    '\\"',
    "\n",
    "\t",
    " ",
    ",",
    "{",
    "}",
    "é",
    "😀",
    "\u0000",
    "[REDACTED:jwt]",
  ],
);
const texts = fc.array(fragments, { maxLength: 14 }).map((pieces) => pieces.join(""));

test("any string is masked in JSON, at any depth, just as it is in plain text", () => {
  const wrap = (text, depth) => (depth === 0 ? text : wrap(JSON.stringify({ a: text, n: [1] }), depth - 1));
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 3 }), (text, depth) => {
      expect(redactJson(wrap(text, depth))).toBe(wrap(redact(text), depth));
    }),
    { numRuns: 5000, seed: 1 },
  );
});

test("masking twice is masking once", () => {
  fc.assert(
    fc.property(texts, (text) => {
      expect(redact(redact(text))).toBe(redact(text));
      expect(redactJson(redactJson(text))).toBe(redactJson(text));
    }),
    { numRuns: 5000, seed: 1 },
  );
});

test("masks a secret at the end of a 64 MB line", () => {
  const filler = 'some "output"\n'.repeat(3_700_000);
  const masked = redactJson(JSON.stringify({ text: filler + githubToken }));
  expect(masked === JSON.stringify({ text: filler + MASK })).toBe(true);
});

test.each([
  ...["eyJ", "-eyJ", "sk-", "AIza", "a://b:", "://", "token=", "password=$", 'password="', 'password=\\"'],
  ...["password:", "Bearer ", "curl -u ", "--token ", "\\", '"', '","', "\\u0041", " ", "[REDACTED:", ")"],
  ...[
    keyLines()[0],
    keyLines().at(-1),
    `${keyLines()[1]}\n${keyLines().at(-1)}`,
    "A",
    `END PRIVATE KEY-${keyLines()[1]}`,
  ],
])("gets through a long run of %j and still finds a token", (unit) => {
  const text = `password=${unit.repeat(400_000 / unit.length)}\n\n${githubToken}`;
  expect(redact(text)).not.toContain(githubToken);
  expect(JSON.parse(redactJson(JSON.stringify([text])))[0]).not.toContain(githubToken);
});
