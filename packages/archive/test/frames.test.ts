import { createHash } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { temporaryFolder } from "@backtrail/testing/temporary";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { joinRuns } from "../src/frames/base64-runs.js";
import { compress, decompress } from "../src/frames/codecs.js";
import { Archive } from "../src/index.js";

const session = { provider: "claude", sessionId: "s1" };
const stream = {
  type: "stream",
  ...session,
  role: "main",
  format: "lines",
  sourcePath: "/p/s1.jsonl",
  origin: null,
};
const noise = (seed, bytes) =>
  createHash("shake256", { outputLength: bytes }).update(`${seed}`).digest("base64");

function archiveWith(texts, root = temporaryFolder()) {
  const archive = new Archive(root);
  const file = archive.fileFor("m1", session, "main");
  const appender = archive.appender(file, 0);
  appender.describe(stream);
  for (const [line, text] of texts.entries()) appender.append(describing(line, text), Buffer.from(text));
  appender.close();
  return { archive, file, path: join(root, file) };
}

function describing(line, text) {
  const cursor = { offset: 0, line: line + 1, check: "" };
  return { generation: 0, line, sourceBytes: text.length, modifiedAt: 1, redaction: "1", cursor };
}

const contents = (archive, file, from) =>
  [...archive.read(file, from)].map((frame) =>
    frame.type === "data" ? frame.content().toString() : frame.type,
  );

const ONE_OF_EACH_CODEC = ["short\n", `${"many words ".repeat(100)}\n`, `{"signature":"${noise(1, 400)}"}\n`];

describe("the archive", () => {
  it("gives back what was appended, from the start or from any frame", () => {
    const { archive, file, path } = archiveWith(ONE_OF_EACH_CODEC);
    const frames = [...archive.read(file)];
    expect(frames.slice(1).map((frame) => frame.descriptor.codec)).toEqual([
      "none",
      "brotli",
      "brotli+base64",
    ]);
    expect(contents(archive, file)).toEqual(["stream", ...ONE_OF_EACH_CODEC]);
    expect(contents(archive, file, frames[3].offset)).toEqual(ONE_OF_EACH_CODEC.slice(2));
    if (process.platform !== "win32") expect(statSync(path).mode & 0o077).toBe(0);
  });

  it("gives any one line of a frame, however uneven its lines are", () => {
    const lines = Array.from({ length: 60 }, (_, i) =>
      i % 7 === 0
        ? noise(i, 300)
        : `${i} ${noise(i, i % 11 === 3 ? 9000 : 30).replace(/.{6}/g, "$& ")} "${noise(i, 200)}"`,
    );
    const { archive, file, path } = archiveWith([]);
    const appender = archive.appender(file, statSync(path).size);
    const text = `${lines.join("\n")}\n`;
    appender.append(
      { ...describing(100, text), cursor: { offset: 0, line: 160, check: "" } },
      Buffer.from(text),
    );
    appender.close();
    const lineAt = (number) => [...archive.read(file)][1].line(number)?.toString() ?? null;
    expect(Array.from({ length: 62 }, (_, i) => lineAt(99 + i))).toEqual([null, ...lines, null]);
  });

  it("reads a file that format 1 wrote", () => {
    const archive = new Archive(fileURLToPath(new URL("fixtures/format-1", import.meta.url)));
    expect([...archive.sessions()]).toEqual([session]);
    expect(contents(archive, archive.files(session)[0].file)).toEqual(["stream", ...ONE_OF_EACH_CODEC]);
  });

  it("loses only the frame in which a byte is damaged", () => {
    const { archive, file, path } = archiveWith(["one\n", "two\n", "three\n"]);
    const { offset, end } = [...archive.read(file)][2];
    const whole = readFileSync(path);
    for (let at = offset; at < end; at++) {
      writeFileSync(path, whole.with(at, whole[at] ^ 0x55));
      expect(contents(archive, file)).toEqual(["stream", "one\n", "damaged", "three\n"]);
    }
  });

  it("ignores an append that was cut short, and writes over it", () => {
    const { archive, file, path } = archiveWith(["one\n", "two\n"]);
    const { offset, end } = [...archive.read(file)][2];
    const whole = readFileSync(path);
    for (let length = offset; length < end; length++) {
      writeFileSync(path, whole.subarray(0, length));
      expect(contents(archive, file)).toEqual(["stream", "one\n"]);
    }
    const appender = archive.appender(file, offset);
    appender.append(describing(1, "2\n"), Buffer.from("2\n"));
    appender.close();
    expect(contents(archive, file)).toEqual(["stream", "one\n", "2\n"]);
  });

  it("refuses a file of a newer format, by name", () => {
    const { archive, file, path } = archiveWith(["one\n"]);
    writeFileSync(path, readFileSync(path).with(4, 2));
    expect(() => contents(archive, file)).toThrow(/main\.bta has archive format 2.*Upgrade/);
  });

  it("keeps any session id inside its folder, and apart from ids that differ in case", () => {
    const archive = new Archive(temporaryFolder());
    const ids = [
      "../../up",
      "a/b",
      "ABC",
      "abc",
      "nul",
      "..",
      "缓存",
      "x".repeat(400),
      `${"x".repeat(400)}y`,
    ];
    const files = ids.map((sessionId) => {
      const file = archive.fileFor("m1", { provider: "codex", sessionId }, "side/../x");
      const appender = archive.appender(file, 0);
      appender.describe({ ...stream, provider: "codex", sessionId });
      appender.close();
      return file;
    });
    for (const file of files) expect(file).toMatch(/^m1\/codex\/[\w%~-]+\/[\w%.-]+\.bta$/);
    expect(new Set(files.map((file) => file.toLowerCase())).size).toBe(ids.length);
    expect([...archive.sessions()].map((each) => each.sessionId).sort()).toEqual(ids.toSorted());
  });
});

describe("the codecs", () => {
  it("give back any mix of text and base64 exactly", () => {
    const piece = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.tuple(fc.nat(3), fc.nat(700), fc.nat(3)).map(([seed, bytes, cut]) => noise(seed, bytes).slice(cut)),
      fc.constantFrom('"', "\n", "=", "A".repeat(300), noise(9, 300)),
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const content = Buffer.from(pieces.join(""));
        const { codec, payload } = compress(content);
        const back = joinRuns(decompress({ codec, sourceBytes: content.length }, Buffer.from(payload), ""));
        expect(back.equals(content)).toBe(true);
      }),
      { numRuns: 1000, seed: 1 },
    );
  });

  it("keep an image that a line holds twice only once", () => {
    const image = noise(1, 300_000);
    expect(compress(Buffer.from(JSON.stringify({ image, copy: image }))).payload.length).toBeLessThan(
      301_000,
    );
  });
});
