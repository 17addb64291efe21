import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { textsIn } from "@backtrail/testing/temporary";
import { onTestFinished } from "vitest";
import { applyOperations, buildWiki, checkWiki, openWiki, type Source, takeNotes } from "../src/index.js";

/** A conversation of `[prompt, reply]` turns, whose refs are `backtrail://<id>/turn/<n>/...`. */
export function session(
  id: string,
  date: string,
  title: string,
  turns: string[][],
  project = "shop",
): Source {
  const entries = turns.flatMap(([prompt, reply], turn) =>
    [
      ["prompt", prompt, "userMessage"],
      ["reply", reply, "assistantMessage"],
    ].map(([role, text, field]) => ({
      ref: `backtrail://${id}/turn/${turn}/${field}`,
      date,
      label: `turn ${turn}`,
      role,
      text,
    })),
  );
  return { kind: "claude", id, date, title, project, entries };
}

export const reply = (id: string, turn = 0) => `backtrail://${id}/turn/${turn}/assistantMessage`;

/** A wiki in a temporary folder, and the sources that its refs resolve in. */
export class Desk {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "backtrail-wiki-")));
  readonly root = join(this.folder, "wiki");
  readonly wiki = openWiki({ root: this.root });
  sources: Source[];

  constructor(...sources: Source[]) {
    this.sources = sources;
    onTestFinished(() => rmSync(this.folder, { recursive: true, force: true }));
  }

  readonly resolve = (ref: string) => {
    const source = this.sources.find(({ entries }) => entries.some((entry) => entry.ref === ref));
    return source ? { ...source.entries.find((entry) => entry.ref === ref), source } : null;
  };

  build(options = {}) {
    return buildWiki(
      this.wiki,
      this.sources.map((source) => takeNotes(this.wiki, source)),
      options,
    );
  }

  apply(...operations: object[]) {
    return applyOperations(this.wiki, { operations }, { resolve: this.resolve });
  }

  faults() {
    return checkWiki(this.wiki, { resolve: this.resolve }).faults;
  }

  read(page: string) {
    return readFileSync(join(this.root, page), "utf8");
  }

  write(path: string, content: string | Buffer) {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), content);
    return join(this.root, path);
  }

  edit(page: string, change: (markdown: string) => string) {
    this.write(page, change(this.read(page)));
  }

  /** Every file in and beside the wiki, with its text. */
  files() {
    return textsIn(this.folder);
  }
}

export const redisIn = session("s1", "2026-02-01", "Cache the catalogue in Redis", [
  [
    "The catalogue page is slow, what can we do?",
    "We decided to use Redis for the catalogue, because all pods then share one copy.",
  ],
]);
export const redisOut = session("s2", "2026-07-01", "Stale prices from Redis", [
  ["Why do we show old prices?", "The importer writes past Redis, so entries stay stale for ten minutes."],
  ["remove it", "We decided to drop Redis, because an index makes the database just as fast."],
]);
export const redisGone = session("s3", "2026-08-01", "Delete the Redis cluster", [
  [
    "Is the cluster still needed by anything?",
    "No client has connected to Redis since July, so the cluster can be deleted safely.",
  ],
]);
