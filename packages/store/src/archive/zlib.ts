import { createRequire } from "node:module";

let loaded: typeof import("node:zlib") | undefined;

/** Loading zlib takes milliseconds that commands which open no frame can keep. */
export function zlib(): typeof import("node:zlib") {
  loaded ??= createRequire(import.meta.url)("node:zlib") as typeof import("node:zlib");
  return loaded;
}
