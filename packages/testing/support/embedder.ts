import { CONCEPTS } from "./concepts.js";
import { temporaryServer } from "./temporary.js";

/**
 * An embeddings endpoint for the current test, whose model knows a few synonyms.
 * Set `padding` for longer vectors, and `failure` to a reply that it gives instead.
 */
export async function temporaryEmbedder() {
  const state = { padding: 0, failure: undefined };
  const vectorOf = (text: string) => [
    ...CONCEPTS.map((words) => Number(words.some((word) => text.toLowerCase().split(/\W+/).includes(word)))),
    0.2,
    ...Array(state.padding).fill(0),
  ];
  const server = await temporaryServer(
    ({ body }) =>
      state.failure ?? {
        body: { data: body.input.map((text, index) => ({ index, embedding: vectorOf(text) })) },
      },
  );
  return Object.assign(state, {
    config: { url: `${server.url}/v1`, model: "synonyms", retries: 0 },
    requests: server.requests,
    stop: server.stop,
    /** The texts received since this was last called, without `embed`'s first question. */
    takeTexts: () =>
      server.requests
        .splice(0)
        .slice(1)
        .flatMap(({ body }) => body.input),
  });
}
