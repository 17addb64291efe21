// Makes calls on the built library, whose worker threads cannot run from source, and prints what they return.
import { openMemory } from "@backtrail/memory";

const { calls, killAfter, abortAfter } = JSON.parse(process.argv[2]);
const memory = await openMemory();
const controller = new AbortController();
const onProgress = ({ done, total }) => {
  if (done >= total * killAfter) process.kill(process.pid, "SIGKILL");
  if (done >= total * abortAfter) controller.abort();
};
const results = [];
for (const [method, ...values] of calls) {
  const given = method === "refresh" ? [{ onProgress, signal: controller.signal }] : values;
  results.push(await memory[method](...given).catch(({ name, code, message }) => ({ name, code, message })));
}
await memory.close();
console.log(JSON.stringify({ results, peakBytes: process.resourceUsage().maxRSS * 1024 }));
