import { readFileSync } from "node:fs";
import { hostname } from "node:os";
import { join, relative, sep } from "node:path";

/** In a machine's folder under `events/`. It gives the machine's name to the others. */
export const LABEL_FILE = "machine.json";

/** Names the machines that history came from. It only reads, and each small file once. */
export class MachineLabels {
  readonly #data: string;
  readonly #labels = new Map<string, string>();
  #own: { id?: unknown; label?: unknown }[] | undefined;

  /** @param data - The data folder. */
  constructor(data: string) {
    this.#data = data;
  }

  /** The machine that archived a file, such as a part's `file`. */
  ofFile(file: string): string {
    const id = file.slice(0, file.indexOf("/"));
    // An index in memory has no archive: it reads the clients' own files, which are on this machine.
    return id === "unarchived" ? hostname() : this.ofId(id);
  }

  /** The machine that logged an indexed event. Only those of other machines carry a name. */
  ofEvent(event: Readonly<Record<string, unknown>>): string {
    return typeof event.machine === "string" ? event.machine : hostname();
  }

  /** The machine that a log came from. Undefined when it was written here. */
  ofOtherLog(path: string): string | undefined {
    const [id = ""] = relative(join(this.#data, "events"), path).split(sep);
    const label = this.ofId(id);
    // An earlier id of ours that now has another label is still used by a copy of this folder, on another machine.
    const isHere = this.#ownIds().some((own, at) => own.id === id && (at === 0 || own.label === label));
    return isHere || label === id ? undefined : label;
  }

  /** Whether this data folder has or had this id. */
  isOwn(id: string): boolean {
    return this.#ownIds().some((machine) => machine.id === id);
  }

  /** Whether it had this id, and has another now. */
  isEarlier(id: string): boolean {
    return this.isOwn(id) && this.#ownIds()[0]?.id !== id;
  }

  /** A machine whose name is not known goes by its id. */
  ofId(id: string): string {
    let label = this.#labels.get(id);
    if (label === undefined) {
      const found =
        this.#ownIds()[0]?.id === id
          ? hostname()
          : (readObject(join(this.#data, "events", id, LABEL_FILE)).label ??
            this.#ownIds().find((machine) => machine.id === id)?.label);
      label = typeof found === "string" && found !== "" ? found.slice(0, 255) : id;
      this.#labels.set(id, label);
    }
    return label;
  }

  /** The present id comes first. */
  #ownIds(): { id?: unknown; label?: unknown }[] {
    if (!this.#own) {
      const machine = readObject(join(this.#data, "machine.json"));
      this.#own = [machine, ...(Array.isArray(machine.earlier) ? machine.earlier.map(Object) : [])];
    }
    return this.#own;
  }
}

function readObject(path: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return {};
  }
}
