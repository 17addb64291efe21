// Runs a command where only loopback is reachable. It is started inside a new network namespace.
// Usage: node isolate.mjs <port> <the scripted model's Unix socket> <command> [arguments...]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { pipeline } from "node:stream";

const [port, socket, command, ...args] = process.argv.slice(2);

execFileSync("ip", ["link", "set", "lo", "up"]);
if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("Loopback is not the only interface.");

// The model lives in the test's own process, which a Unix socket can reach from here.
const relay = createServer((client) => pipeline(client, connect(socket), client, () => {}));
await once(relay.listen(Number(port), "127.0.0.1"), "listening");

const child = spawn(command, args, { stdio: "inherit" });
process.on("SIGTERM", () => child.kill("SIGKILL"));
const [status] = await once(child, "exit");
process.exit(status ?? 1);
