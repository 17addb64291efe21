import type { Faults } from "../turn/steps.js";
import type { FaultKind } from "./forms.js";
import { signatureOf } from "./signature.js";

/** One error, and what by its words belongs to it. */
export interface Trouble {
  line: string;
  signature: string;
  kind: FaultKind;
  file?: string;
  source?: string;
  /** The names in it, in lower case: what is quoted, and what is spelled as code. */
  terms: string[];
}

const NAME =
  /['"`]([\w@$./:-]{3,60})['"`]|\b([a-z]+(?:[A-Z]|_[a-z])\w+|[A-Z][a-z]+[A-Z]\w+|[A-Z]{2,}_\w+|E[A-Z]{5,})\b/g;
const COMMON =
  /^(?:string|number|boolean|undefined|unknown|null|any|never|void|object|true|false|main|self|test|type|error|\w+error|\w+exception)$/;

/** The errors of a command or a prompt. */
export function troublesOf({ errors = [], origins = [] }: Faults): Trouble[] {
  return errors.map((line, at) => {
    const { kind = "raised", file, source } = origins[at] ?? {};
    const words = file ? line.replace(file, "") : line;
    const names = Array.from(words.matchAll(NAME), ([, quoted, code = ""]) => (quoted ?? code).toLowerCase());
    const missing = /(?<=command not found: )\S+|[\w.-]+(?=: command not found$)/.exec(line) ?? [];
    const terms = [...new Set([...names, ...missing])].filter((name) => !COMMON.test(name));
    return { line, signature: signatureOf(line), kind, file, source, terms };
  });
}

/** Whether two paths may be one file, as seen from different directories. */
export function isSameFile(a: string, b: string): boolean {
  return a === b || a.endsWith(`/${b}`) || b.endsWith(`/${a}`);
}

/** A file's name without its folder, its extension and the mark of a test, so that a test and its subject agree. */
export function stemOf(path: string): string {
  const [name = "", folder = ""] = path.toLowerCase().split("/").reverse();
  const stem = name.replace(/\.\w+$/, "").replace(/^test_|[._](?:test|spec)$/, "");
  return /^(?:index|mod|main|lib|__init__|types|utils)$/.test(stem) ? `${folder}/${stem}` : stem;
}

/** Whether a text uses one of the error's names. */
export function usesTerm(text: string, { terms }: Trouble): boolean {
  const lower = text.toLowerCase();
  return terms.some((term) => lower.includes(term));
}

/** Whether prose names the error's file, or one of its names. */
export function speaksOf(text: string, trouble: Trouble): boolean {
  const name = trouble.file?.split("/").at(-1);
  return usesTerm(text, trouble) || (name !== undefined && text.includes(name));
}

/** What a remark puts in backticks, in lower case. */
export function quotedIn(text: string): string[] {
  return Array.from(text.matchAll(/`([^`\n]{1,60})`/g), ([, name = ""]) => name.toLowerCase()).filter(
    (name) => name.length > 3,
  );
}
