import { cases } from "@backtrail/testing/fuzz";
import { Home } from "@backtrail/testing/home";
import { placesOf, portraitOf } from "@backtrail/testing/results";
import { claude, codex, copilot } from "@backtrail/testing/transcripts";
import fc from "fast-check";
import { expect, test } from "vitest";

/** Things that users and clients do, to the session that `pick` chooses. */
const STEPS = {
  turn: (session, { word }) => session.turn(word(session), word(session)),
  run: (session, { word }) => session.run(word(session), word(session)),
  compact: (session, { word }) => session.compact(word(session)),
  rewind(session, { word, amount }) {
    const replies = session.records.filter(({ type }) => type === "assistant");
    if (replies.length > 0) session.head = replies[amount % replies.length].uuid;
    session.prompt(word(session));
  },
  fork(session, { word, sessions, clock }) {
    const fork = session.fork?.(`fork${sessions.length}`, { at: clock });
    if (fork) sessions.push(fork.prompt(word(fork)));
  },
  delegate(session, { word, home, clock }) {
    if (session.agent) home.save(session.agent(`a${clock}`).turn(word(session), word(session)));
  },
  save: (session, { home }) => home.save(session),
  refresh: (_, { memory }) => memory.refresh(),
  async shorten(session, { home, memory, amount }) {
    if (!session.path.startsWith(".copilot")) return;
    home.save(session);
    await memory.refresh();
    const prompts = session.records.flatMap(({ type }, at) => (type === "user.message" ? at : []));
    if (prompts.length > 0) session.records.length = prompts[amount % prompts.length];
  },
};

const step = fc.record({ name: fc.constantFrom(...Object.keys(STEPS)), pick: fc.nat(9), amount: fc.nat(9) });

test("whatever happens in whatever order, each word is found once where it was said, and a rebuild changes nothing", async () => {
  const property = fc.asyncProperty(fc.array(step, { maxLength: 60, size: "max" }), async (steps) => {
    const home = new Home();
    try {
      const memory = await home.open();
      const said = new Map<string, string>();
      const word = ({ id }) => [...said.set(`w${said.size}x`, id).keys()].at(-1);
      const sessions = [claude("claude"), codex("codex"), copilot("copilot")].map((each) =>
        each.prompt(word(each)),
      );
      for (const [n, { name, pick, amount }] of steps.entries()) {
        const clock = Date.UTC(2026, 3, 1, n);
        await STEPS[name](sessions[pick % sessions.length].at(clock), {
          home,
          memory,
          sessions,
          word,
          amount,
          clock,
        });
      }
      home.save(...sessions);
      await memory.refresh();

      for (const [text, id] of said)
        expect(
          (await placesOf(memory, `"${text}"`)).map((place) => place.split("/")[0]),
          text,
        ).toEqual([id]);
      const queries = [[...said.keys()].join(" ")];
      const grown = await portraitOf(memory, queries);
      await memory.indexRebuild();
      expect(await portraitOf(memory, queries)).toEqual(grown);
      if (steps.some(({ name }) => name === "shorten")) return;
      expect((await portraitOf(await home.afresh(), queries)).replies).toEqual(grown.replies);
    } finally {
      await home.dispose();
    }
  });
  await fc.assert(property, cases(12));
});
