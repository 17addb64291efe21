import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

function noticeOf(folder) {
  const { name, license, homepage = "" } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  if (!file && !license) throw new Error(`${name} names no licence, so it cannot be bundled.`);
  const terms = file ? readFileSync(join(folder, file), "utf8") : `Licensed under ${license}. ${homepage}\n`;
  return `This program bundles ${name}:\n\n${terms}`;
}

/** An esbuild plugin that notes each package that goes into a bundle, and the text of our licence and theirs. */
export function collectLicenses() {
  const folders = new Set();
  return {
    plugin: {
      name: "collect-licenses",
      setup(bundler) {
        bundler.onLoad(
          { filter: /node_modules/ },
          ({ path }) => void folders.add(PACKAGE_FOLDER.exec(path)[0]),
        );
      },
    },
    text() {
      const own = readFileSync(new URL("../../LICENSE", import.meta.url), "utf8");
      return [own, ...new Set([...folders].map(noticeOf).sort())].join("\n---\n\n");
    },
  };
}
