import { existsSync, readFileSync } from "node:fs";
import type { Socket } from "node:net";

/** Linux lists every connection here, with its owner. Other systems have no such files. */
const TABLES = ["/proc/net/tcp", "/proc/net/tcp6"];
/** Root can read the token anyway, and relays a Windows browser into WSL. */
const ROOT = 0;

/** Whether the other end of a loopback connection is known to belong to another user of this machine. */
export function isOfAnotherUser({ localPort, remotePort }: Socket): boolean {
  const portOf = (address = "") => Number.parseInt(address.slice(-4), 16);
  return TABLES.filter(existsSync)
    .flatMap((table) => readFileSync(table, "latin1").split("\n"))
    .some((row) => {
      const [, from, to, , , , , owner] = row.trim().split(/\s+/);
      const isPeer = portOf(from) === remotePort && portOf(to) === localPort;
      return isPeer && ![ROOT, process.geteuid?.()].includes(Number(owner));
    });
}
