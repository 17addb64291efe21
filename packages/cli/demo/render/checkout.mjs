import { hex } from "./seeded.mjs";

/** The short hash of the demo commit with this subject. */
export function shaOf(subject) {
  return hex(`commit/${subject}`, 7);
}

/** Splits text into lines, without the empty one after a final newline. */
export function linesOf(text) {
  return text.replace(/\n$/, "").split("\n");
}

/** An imaginary repository, so that a file reads the way that earlier sessions left it. */
export class Checkout {
  #files = new Map();
  /** What each uncommitted file held at the last commit; undefined for a new file. */
  #dirty = new Map();
  #commits = new Map();

  /** A copy whose changes leave this one alone. */
  clone() {
    const copy = new Checkout();
    copy.#files = new Map(this.#files);
    copy.#dirty = new Map(this.#dirty);
    copy.#commits = new Map(this.#commits);
    return copy;
  }

  /** Returns a file's text. Giving `text` introduces a file that no script has shown yet. */
  read(path, text) {
    if (text !== undefined) this.#files.set(path, text);
    if (!this.#files.has(path)) throw new Error(`${path} is not known yet: read it with a "text" first`);
    return this.#files.get(path);
  }

  write(path, text) {
    if (!this.#dirty.has(path)) this.#dirty.set(path, this.#files.get(path));
    this.#files.set(path, text);
  }

  /** Applies one hunk, whose lines start with a space, `-` or `+`. */
  edit(path, diff) {
    const lines = linesOf(diff);
    const without = (sign) => lines.filter((line) => line[0] !== sign).map((line) => line.slice(1));
    const [removed, added] = [without("+"), without("-")];
    const [original, before, after] = [this.read(path), removed.join("\n"), added.join("\n")];
    const index = original.indexOf(before);
    if (!before || index < 0) throw new Error(`the diff does not apply to ${path}`);
    this.write(path, original.slice(0, index) + after + original.slice(index + before.length));
    const start = original.slice(0, index).split("\n").length;
    const hunk = {
      oldStart: start,
      oldLines: removed.length,
      newStart: start,
      newLines: added.length,
      lines,
    };
    return { original, before, after, hunk };
  }

  /** Commits every changed file and returns what git would print. */
  commit(subject, branch) {
    const changed = this.#dirty;
    if (changed.size === 0) throw new Error(`nothing to commit for "${subject}"`);
    this.#commits.set(subject, changed);
    this.#dirty = new Map();
    const created = [...changed].filter(([, text]) => text === undefined);
    return [
      `[${branch} ${shaOf(subject)}] ${subject}`,
      ` ${changed.size} ${changed.size === 1 ? "file" : "files"} changed`,
      ...created.map(([path]) => ` create mode 100644 ${path}`),
    ].join("\n");
  }

  /** Puts the files of an earlier commit back as they were before it, ready to be committed. */
  undo(subject) {
    if (!this.#commits.has(subject)) throw new Error(`there is no commit "${subject}" to revert`);
    for (const [path, text] of this.#commits.get(subject)) this.write(path, text);
  }
}
