// The process that does a long refresh for the server, whose own thread must stay free to answer.
import { openMemory, type Progress } from "@backtrail/memory";

/** What it tells the server. */
export type IndexerMessage = { progress: Progress } | { warnings: string[]; isSaved: boolean };

const REPORT_MS = 250;

// The archive and the index survive a stop at any point, and the next refresh goes on from there.
process.on("disconnect", () => process.exit());

function send(report: IndexerMessage): void {
  // The callback keeps a channel that has just closed from throwing.
  process.send?.(report, () => {});
}

async function refresh(): Promise<IndexerMessage> {
  const memory = await openMemory();
  let reportedAt = 0;
  const { status, warnings } = await memory.refresh({
    onProgress(progress) {
      if (Date.now() - reportedAt < REPORT_MS) return;
      reportedAt = Date.now();
      send({ progress });
    },
  });
  await memory.close();
  return { warnings, isSaved: status !== "scanned" };
}

refresh()
  .catch(
    (error: Error): IndexerMessage => ({ warnings: [`Indexing failed: ${error.message}`], isSaved: false }),
  )
  .then((report) => process.send?.(report, () => process.exit()));
