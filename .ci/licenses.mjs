// Runs before a package is packed, and writes its LICENSE: ours, then those of the packages named as arguments,
// which its bundle contains.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const root = new URL("..", import.meta.url);

function noticeOf(name) {
  const folder = new URL(`node_modules/${name}/`, root);
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  if (!file) throw new Error(`${name} has no licence file to include.`);
  return `This package bundles ${name}:\n\n${readFileSync(new URL(file, folder), "utf8")}`;
}

const own = readFileSync(new URL("LICENSE", root), "utf8");
writeFileSync("LICENSE", [own, ...process.argv.slice(2).map(noticeOf)].join("\n---\n\n"));
