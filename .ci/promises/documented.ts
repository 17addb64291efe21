import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const read = (root: string, path: string) => readFileSync(join(root, path), "utf8");
const filesIn = (root: string, folder: string) =>
  readdirSync(join(root, folder), { recursive: true }).map((name) => `${folder}/${name}`);

/** The words of a page that stand in code blocks or between backticks. All of an example is code. */
function codeWords(path: string, text: string): string[] {
  const code = path.endsWith(".md") ? (text.match(/```.*?```|`[^`\n]+`/gs) ?? []).join("\n") : text;
  return code.match(/[A-Za-z_]\w*/g) ?? [];
}

/** The names that the user docs show for a package: in its README, and in the guides and examples that name it. */
export function documentedNames(root: string, folder: string): Set<string> {
  const guides = ["README.md", ...filesIn(root, "docs"), ...filesIn(root, "examples")]
    .filter((path) => /\.(?:md|mjs)$/.test(path) && !/^docs\/(?:api\b|architecture\.md)/.test(path))
    // A guide to a command also describes its method in `memory`, without naming the package.
    .filter((path) => folder === "memory" || read(root, path).includes(`@backtrail/${folder}`));
  return new Set(
    [`packages/${folder}/README.md`, ...guides].flatMap((path) => codeWords(path, read(root, path))),
  );
}
