/** A request that takes longer than this is waiting for something, such as an embedding server. */
const LONGEST_WAIT_MS = 1000;

let last: Promise<unknown> = Promise.resolve();

/**
 * Sends requests one at a time, and never one that was given up while it waited. The server cannot break off a search,
 * so keys typed faster than it answers would otherwise queue up there, ahead of the only one that matters.
 */
export function sendInOrder<Value>(signal: AbortSignal, send: () => Promise<Value>): Promise<Value> {
  const started = last;
  const answer = started.then(() => {
    signal.throwIfAborted();
    return send();
  });
  last = Promise.race([
    answer.catch(() => {}),
    started.then(() => new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_MS))),
  ]);
  return answer;
}
