import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { openMemory } from "@backtrail/memory";
import { onTestFinished } from "vitest";
import { Home } from "./home.js";

/** Gives this process a host name while `work` runs. */
export async function onHost(name: string, work) {
  const { hostname } = os;
  os.hostname = () => name;
  syncBuiltinESMExports();
  try {
    return await work();
  } finally {
    os.hostname = hostname;
    syncBuiltinESMExports();
  }
}

/**
 * Machines whose homes all have one path, as a copied home and its original do. Each home is moved there while its
 * machine is in use.
 */
export class Hosts {
  /** The home of the machine that is in use. */
  readonly home = new Home();
  /** For shared folders and backups. */
  readonly outside = new Home();
  readonly names: string[];
  #current = 0;

  constructor(...names: string[]) {
    this.names = names;
    for (let machine = 1; machine < names.length; machine++) mkdirSync(this.#parked(machine));
  }

  /** Runs `work` on one machine, with a memory that is open meanwhile. */
  on(machine: number, work) {
    this.#switchTo(machine);
    return onHost(this.names[machine], async () => {
      const memory = await openMemory({ env: this.home.env });
      try {
        return await work(memory, this.home);
      } finally {
        await memory.close();
      }
    });
  }

  /** Replaces one machine's home by a copy of another's. */
  copy(from: number, to: number) {
    this.#switchTo(from);
    rmSync(this.#parked(to), { recursive: true });
    cpSync(this.home.path, this.#parked(to), { recursive: true, preserveTimestamps: true });
  }

  async dispose() {
    await this.home.dispose();
    await this.outside.dispose();
  }

  #switchTo(machine: number) {
    if (machine === this.#current) return;
    renameSync(this.home.path, this.#parked(this.#current));
    renameSync(this.#parked(machine), this.home.path);
    this.#current = machine;
  }

  #parked(machine: number) {
    return this.outside.at(`home-${machine}`);
  }
}

/** Machines that last as long as the running test. */
export function temporaryHosts(...names: string[]) {
  const hosts = new Hosts(...names);
  onTestFinished(() => hosts.dispose());
  return hosts;
}
