import { existsSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { ArchiveFile } from "@backtrail/archive";
import { appendEvent } from "@backtrail/schema/log";
import fc from "fast-check";
import { expect, vi } from "vitest";
import { hashesOf } from "./data-folder.js";
import { filesIn } from "./home.js";
import { Hosts } from "./hosts.js";
import { Holdings, type Item } from "./machines-model.js";
import { find } from "./results.js";
import { claude, codex, copilot } from "./transcripts.js";

const HOUR = 3_600_000;
const START = Date.parse("2026-03-01T00:00:00Z");
const MACHINES = [0, 1, 2];
const SESSIONS = [
  { id: "s0", start: claude, project: "shop" },
  { id: "s1", start: codex, project: "shop" },
  { id: "s2", start: copilot, project: "blog" },
  { id: "s3", start: claude, project: "blog" },
];
const WORD = /zq\d{4}word/g;

const WEIGHTS = {
  append: 8,
  resume: 3,
  rewrite: 2,
  delete: 2,
  note: 2,
  refresh: 2,
  rename: 1,
  copy: 2,
  sync: 10,
  forgetSession: 1,
  forgetProject: 1,
  forgetBefore: 2,
  forgetText: 1,
  backup: 3,
  restore: 3,
};

const step = fc.record({
  action: fc.constantFrom(...Object.entries(WEIGHTS).flatMap(([name, weight]) => Array(weight).fill(name))),
  machine: fc.constantFrom(...MACHINES),
  /** Chooses the session, word, folder or file. */
  pick: fc.nat(59),
  /** Since the step before. */
  hours: fc.constantFrom(1, 1, 30),
});

/** Three clocks within a day of each other, and what their machines do. */
export const histories = (steps: number) =>
  fc.record({
    skews: fc.array(fc.constantFrom(0, 0, 12, -12), { minLength: 3, maxLength: 3 }),
    steps: fc.array(fc.noBias(step), { maxLength: steps, size: "max" }),
  });

/** Plays a history on real data folders and on the model, and compares the two after each step and at the end. */
export async function play({ skews, steps }) {
  const world = new World(skews);
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
  try {
    for (const { action, machine, pick, hours } of steps) {
      world.wait(hours);
      await world[action](machine, pick);
    }
    await world.converge();
  } finally {
    vi.useRealTimers();
    await world.hosts.dispose();
  }
}

interface Turn {
  items: Item[];
  records;
}

class World {
  readonly hosts = new Hosts("ash", "birch", "cedar");
  readonly #skews: number[];
  #time = START;
  readonly #items: Item[] = [];
  /** Each machine's clients' transcripts, by session. */
  readonly #transcripts = MACHINES.map(() => new Map<string, Turn[]>());
  readonly #held = MACHINES.map(() => new Holdings());
  readonly #folders = { shared: new Holdings(), stick: new Holdings() };
  readonly #backups = new Map<string, { holds: Holdings; writer: Holdings }>();

  constructor(skews: number[]) {
    this.#skews = skews;
  }

  wait(hours: number) {
    this.#time += hours * HOUR;
  }

  /** Adds a turn to a session, which starts it unless another machine has. */
  append(machine: number, pick: number) {
    const { id } = SESSIONS[pick % SESSIONS.length];
    const isElsewhere =
      this.#items.some(({ session }) => session === id) && !this.#transcripts[machine].has(id);
    return isElsewhere
      ? this.resume(machine, pick)
      : this.#addTurn(machine, pick, this.#transcripts[machine].get(id) ?? []);
  }

  /** Brings a transcript over from another machine, and goes on with it. */
  resume(machine: number, pick: number) {
    const { id } = SESSIONS[pick % SESSIONS.length];
    const [turns] = [1, 2, 0].flatMap((by) => {
      const found = this.#transcripts[(machine + by) % 3].get(id);
      return found ? [found] : [];
    });
    // Clients never use an id twice.
    if (turns || !this.#items.some(({ session }) => session === id))
      return this.#addTurn(machine, pick, turns ?? []);
  }

  /** Replaces the last turn, as a rewind does. */
  rewrite(machine: number, pick: number) {
    const turns = this.#transcripts[machine].get(SESSIONS[pick % SESSIONS.length].id);
    return turns?.length > 1 ? this.#addTurn(machine, pick, turns.slice(0, -1)) : this.append(machine, pick);
  }

  delete(machine: number, pick: number) {
    const { id } = SESSIONS[pick % SESSIONS.length];
    this.#transcripts[machine].delete(id);
    return this.#on(machine, (_, home) => home.remove(pathOf(pick)));
  }

  note(machine: number, pick: number) {
    const item = this.#newItem(machine, SESSIONS[pick % SESSIONS.length].project);
    this.#held[machine].items.add(item);
    const event = { type: "custom_note", summary: item.word, cwd: `/work/${item.project}` };
    return this.#on(machine, (_, home) => appendEvent(event, { env: home.env }));
  }

  refresh(machine: number) {
    return this.#run(machine, (memory) => memory.refresh());
  }

  async rename(machine: number) {
    const archive = async (memory, home) => {
      await memory.index();
      return hashesOf(join(home.data, "archive"));
    };
    await this.#run(machine, archive);
    const before = await this.#on(machine, archive);
    this.hosts.names[machine] += "-2";
    expect(await this.#on(machine, archive), "the archive after a new host name").toEqual(before);
  }

  /** Another machine's home becomes a copy of this one's, under its own host name or the same. */
  copy(machine: number, pick: number) {
    const other = (machine + 1 + (pick % 2)) % 3;
    this.hosts.copy(machine, other);
    if (pick % 3 === 0) this.hosts.names[other] = this.hosts.names[machine];
    this.#transcripts[other] = new Map(this.#transcripts[machine]);
    this.#held[other] = new Holdings().add(this.#held[machine]);
  }

  async sync(machine: number, pick: number) {
    const name = pick % 5 === 4 ? "stick" : "shared";
    const [path, folder, held] = [this.hosts.outside.at(name), this.#folders[name], this.#held[machine]];
    const result = await this.#run(machine, async (memory) => {
      folder.add(held.add(folder));
      return memory.sync(path);
    });
    this.#expectNoneForgotten(folder, path, `the folder ${name}`);
    return result;
  }

  forgetSession(machine: number, pick: number) {
    return this.#forget(
      machine,
      pick,
      ({ session }) => session,
      (held, { session }) => {
        held.forgetSession(session);
        return { session };
      },
    );
  }

  forgetProject(machine: number, pick: number) {
    return this.#forget(machine, pick, Boolean, (held, { project }) => {
      held.forgetProject(project, Date.now());
      return { project };
    });
  }

  forgetBefore(machine: number, pick: number) {
    return this.#run(machine, (memory) => {
      const before = Date.now() - ([0, 10, 40, 80][pick % 4] + 0.5) * HOUR;
      this.#held[machine].forgetBefore(before, Date.now());
      return memory.forget({ before: new Date(before).toISOString() });
    });
  }

  forgetText(machine: number, pick: number) {
    return this.#forget(machine, pick, Boolean, (held, { word }) => {
      held.forgetText(word);
      return { text: word };
    });
  }

  backup(machine: number, pick: number) {
    const [path, held] = [this.hosts.outside.at(`${pick % 2}.backup`), this.#held[machine]];
    const earlier = this.#backups.get(path);
    return this.#run(machine, async (memory) => {
      try {
        await memory.backup(path);
      } catch (error) {
        // A data folder can always replace a backup of its own.
        if (earlier && earlier.writer !== held && error.code === "file_exists") return;
        throw error;
      }
      const both = new Holdings().add(held).add(earlier?.holds ?? held);
      expect(
        wordsOf(both.kept().filter((item) => !held.items.has(item))),
        "lost with the earlier backup",
      ).toEqual([]);
      this.#backups.set(path, { holds: new Holdings().add(held), writer: held });
    });
  }

  restore(machine: number, pick: number) {
    const [path, backup] = [...this.#backups][pick % this.#backups.size] ?? [];
    if (!backup) return;
    this.#held[machine].add(backup.holds);
    return this.#run(machine, (memory) => memory.backup(path, { restore: true }));
  }

  /** After enough syncs all machines find the same words, and a further sync has nothing to do. */
  async converge() {
    for (const machine of [0, 1, 2, 0, 1, 2]) await this.sync(machine, 0);
    const found = [];
    for (const machine of MACHINES) {
      expect(await this.sync(machine, 0), `a last sync of machine ${machine}`).toMatchObject({
        sent: 0,
        received: 0,
        removed: 0,
        waiting: [],
      });
      found.push(await this.#on(machine, (memory) => this.#wordsFound(memory, this.#items)));
    }
    expect(found, "the words of each machine").toEqual(MACHINES.map(() => found[0]));
  }

  /** @param request - Forgets in the model, and gives the options that do the same. */
  #forget(machine: number, pick: number, isFit, request) {
    return this.#run(machine, (memory) => {
      const items = this.#held[machine].kept().filter(isFit);
      return items.length > 0
        ? memory.forget(request(this.#held[machine], items[pick % items.length]))
        : memory.refresh();
    });
  }

  #addTurn(machine: number, pick: number, earlier: Turn[]) {
    const { id, start, project } = SESSIONS[pick % SESSIONS.length];
    const items = [0, 1].map(() => this.#newItem(machine, project, id));
    const transcript = start(id, { cwd: `/work/${project}`, at: items[0].time });
    if (earlier.length > 0) transcript.records.length = 0;
    transcript.head = earlier.at(-1)?.records.at(-1).uuid ?? null;
    transcript.turn(items[0].word, items[1].word);
    // Each transcript numbers its records from 0.
    const unique = (key: string, value) =>
      /^(?:id|uuid|parentUuid)$/.test(key) && value?.includes(`-${id}-`)
        ? value.replace(`-${id}-`, `-turn${this.#items.length}-`)
        : value;
    const turns = [...earlier, { items, records: JSON.parse(JSON.stringify(transcript.records, unique)) }];
    this.#transcripts[machine].set(id, turns);
    return this.#on(machine, (_, home) => {
      home.write(
        pathOf(pick),
        turns.flatMap(({ records }) => records),
      );
      const written = new Date(items[0].time + 60_000);
      utimesSync(home.at(pathOf(pick)), written, written);
    });
  }

  #newItem(machine: number, project: string, session?: string): Item {
    const word = `zq${String(this.#items.length).padStart(4, "0")}word`;
    this.#items.push({ word, session, project, time: this.#clock(machine) });
    return this.#items.at(-1);
  }

  #clock(machine: number) {
    return this.#time + this.#skews[machine] * HOUR;
  }

  #on(machine: number, work) {
    vi.setSystemTime(this.#clock(machine));
    return this.hosts.on(machine, work);
  }

  /** Runs a command that takes in the clients' files, and compares what the machine then holds with the model. */
  async #run(machine: number, command) {
    const held = this.#held[machine];
    for (const turns of this.#transcripts[machine].values())
      for (const item of turns.flatMap(({ items }) => items)) held.items.add(item);
    const result = await this.#on(machine, async (memory) => {
      const outcome = await command(memory, this.hosts.home);
      expect(await this.#wordsFound(memory, held.kept()), `kept on machine ${machine}`).toEqual(
        wordsOf(held.kept()),
      );
      const forgotten = this.#items.filter((item) => held.isForgotten(item));
      expect(await this.#wordsFound(memory, forgotten), `forgotten, but found on machine ${machine}`).toEqual(
        [],
      );
      return outcome;
    });
    this.#expectNoneForgotten(held, this.hosts.home.data, `machine ${machine}`);
    return result;
  }

  async #wordsFound(memory, items: Item[]) {
    const found = [];
    for (const word of wordsOf(items))
      if ((await find(memory, word)).some(({ snippet }) => snippet.includes(word))) found.push(word);
    return found;
  }

  #expectNoneForgotten(held: Holdings, folder: string, where: string) {
    const forgotten = new Set(wordsOf(this.#items.filter((item) => held.isForgotten(item))));
    const left = (forgotten.size > 0 && existsSync(folder) ? filesIn(folder) : []).flatMap((name) => {
      const bytes = readFileSync(join(folder, name));
      const frames = name.endsWith(".bta") ? ArchiveFile.parse(bytes, name).frames : [];
      const text = [bytes, ...frames.map((frame) => frame.content?.())].join("\n");
      return [...new Set(text.match(WORD))]
        .filter((word) => forgotten.has(word))
        .map((word) => `${word} in ${name}`);
    });
    expect(left, `forgotten, but stored in ${where}`).toEqual([]);
  }
}

function pathOf(pick: number) {
  const { id, start, project } = SESSIONS[pick % SESSIONS.length];
  return start(id, { cwd: `/work/${project}` }).path;
}

const wordsOf = (items: Item[]) => items.map(({ word }) => word).sort();
