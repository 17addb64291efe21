// Stores batches of 50 points until it is killed, and tells its parent of each one that was acknowledged.
import { setImmediate as breathe } from "node:timers/promises";
import { openFileStore } from "../../src/stores/file/store.js";
import { point } from "./points.mjs";

const store = await openFileStore({ folder: process.argv[2], model: "tiny", dimensions: 3 });
for (let batch = 0; process.connected; batch++) {
  const ids = Array.from({ length: 50 }, (_, i) => `${process.pid}-${batch}-${i}`);
  await store.upsert(ids.map((id, i) => point(id, [1, i, batch])));
  process.send(ids);
  await breathe();
}
