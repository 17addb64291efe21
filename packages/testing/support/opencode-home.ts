import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Database } from "../../store/src/sqlite/database.js";

export { openForeignDatabase as openDatabase } from "../../store/src/sqlite/foreign.js";

const fixture = fileURLToPath(new URL("../../adapters/test/fixtures/opencode", import.meta.url));

/** Fills a folder with OpenCode's tree and database. Returns the client's own connection, to be closed. */
export function startOpenCode(root: string, versions = ["v1"]) {
  cpSync(join(fixture, "home"), root, { recursive: true });
  const client = new Database(join(root, "opencode.db"));
  client.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF");
  for (const version of versions) client.exec(readFileSync(join(fixture, `${version}.sql`), "utf8"));
  return client;
}

/** Adds a 1.x message with one part. */
export function addMessage(
  client,
  session: string,
  id: string,
  role: string,
  part: object,
  time = Date.now(),
) {
  client.run(
    "INSERT INTO message VALUES (?, ?, ?, ?, ?)",
    id,
    session,
    time,
    time,
    JSON.stringify({ role, time: { created: time } }),
  );
  client.run(
    "INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)",
    `prt_${id}`,
    id,
    session,
    time,
    time,
    JSON.stringify(part),
  );
}
