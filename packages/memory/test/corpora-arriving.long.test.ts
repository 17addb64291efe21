import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CORPORA, filesIn, fixtures, temporaryHome } from "@backtrail/testing/home";
import { portraitOf } from "@backtrail/testing/results";
import { describe, expect, test } from "vitest";
import { expectationsOf } from "./expectations.js";

describe.each(Object.keys(CORPORA))("the %s corpus", (corpus) => {
  const words = expectationsOf(corpus).flatMap(({ needles }) => needles);
  const files = filesIn(join(fixtures, corpus, "home")).map((path) => ({
    path: join(CORPORA[corpus], path),
    bytes: readFileSync(join(fixtures, corpus, "home", path)),
  }));
  const queries = [...words, "rounding", "the cart", "retry limit"];

  test.each([
    { order: "by name", files },
    { order: "in reverse", files: files.toReversed() },
    { order: "smallest first", files: files.toSorted((a, b) => a.bytes.length - b.bytes.length) },
    { order: "largest first", files: files.toSorted((a, b) => b.bytes.length - a.bytes.length) },
  ])("reads the same when its files arrive one by one, $order", async ({ files }) => {
    const arriving = temporaryHome();
    const grown = await arriving.open();
    for (const { path, bytes } of files) {
      arriving.write(path, bytes);
      await grown.refresh();
    }
    expect(await portraitOf(grown, queries)).toEqual(await portraitOf(await arriving.afresh(), queries));
  });

  test("reads the same when its files grow in pieces that end mid-line", async () => {
    const arriving = temporaryHome();
    const grown = await arriving.open();
    const pieces = 11;
    for (let piece = 1; piece <= pieces; piece++) {
      for (const { path, bytes } of files) {
        const grows = path.endsWith(".jsonl") && !path.endsWith("session_index.jsonl");
        if (grows) arriving.write(path, bytes.subarray(0, Math.ceil((bytes.length * piece) / pieces)));
        else if (piece === 1) arriving.write(path, bytes);
      }
      await grown.refresh();
    }
    expect(await portraitOf(grown, queries)).toEqual(await portraitOf(await arriving.afresh(), queries));
  });

  test("reads the same from the archive alone, and from memory alone", async () => {
    const copy = temporaryHome().copyCorpus(corpus);
    const archived = await copy.refreshed();
    const { sessions, ...before } = await portraitOf(archived, queries);
    expect(await portraitOf(await copy.refreshed({ ephemeral: true }), queries)).toEqual({
      sessions,
      ...before,
    });

    copy.remove(CORPORA[corpus], ".backtrail/index");
    await archived.refresh();
    expect(await portraitOf(archived, queries)).toEqual({
      ...before,
      sessions: sessions.map((session) => ({ ...session, sourceExists: false })),
    });
  });
});
