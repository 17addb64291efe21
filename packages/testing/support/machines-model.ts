const HOUR = 3_600_000;
/** A `forget` leaves what it has not seen and is younger than this, since another machine's clock may be wrong. */
const CLOCK_MARGIN = 26 * HOUR;

/** A word that was written once: in a turn of `session`, or else in an event. */
export interface Item {
  word: string;
  session?: string;
  project: string;
  time: number;
}

/** What one `forget` must remove, and what it may. */
interface Forget {
  names(item: Item): boolean;
  reaches(item: Item): boolean;
}

/** What a data folder, a shared folder or a backup has been given. Nothing is ever taken out of the model. */
export class Holdings {
  readonly items = new Set<Item>();
  readonly forgets = new Set<Forget>();

  add(other: Holdings) {
    for (const item of other.items) this.items.add(item);
    for (const forget of other.forgets) this.forgets.add(forget);
    return this;
  }

  /** What must be there. */
  kept() {
    return [...this.items].filter((item) => ![...this.forgets].some(({ reaches }) => reaches(item)));
  }

  /** Whether an item must not be. */
  isForgotten(item: Item) {
    return [...this.forgets].some(({ names }) => names(item));
  }

  forgetText(word: string) {
    this.#forget((item) => item.word === word);
  }

  forgetSession(session: string) {
    this.#forget((item) => item.session === session);
  }

  forgetProject(project: string, now: number) {
    const seen = new Set(this.items);
    this.#forget((item) => item.project === project && (seen.has(item) || item.time < now - CLOCK_MARGIN));
  }

  forgetBefore(before: number, now: number) {
    const seen = new Set(this.items);
    const isOld = (item: Item) => item.time < before && (seen.has(item) || item.time < now - CLOCK_MARGIN);
    const sessionsOf = (items: Item[]) => new Set(items.flatMap(({ session }) => session ?? []));
    const later = (items: Item[]) => sessionsOf(items.filter(({ time }) => time >= before));
    const [held, mayGoOn, goesOn] = [sessionsOf(this.kept()), later([...seen]), later(this.kept())];
    this.#forget(
      (item) => isOld(item) && (!item.session || (held.has(item.session) && !mayGoOn.has(item.session))),
      // Whether a session that this machine never saw had ended depends on who holds how much of it.
      (item) => isOld(item) && !goesOn.has(item.session),
    );
  }

  #forget(names: Forget["names"], reaches = names) {
    this.forgets.add({ names, reaches });
  }
}
