// Codex's newer models call their tools from JavaScript, in one call named `exec`.

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\x60(?:[^\x60\\]|\\[\s\S])*\x60`;
const COMMAND = new RegExp(String.raw`\b(?:cmd|command)["']?\s*[:=]\s*(${STRING})`, "g");
const LONGEST_CODE = 100_000;

/** The shell commands that such code spells out, as one script. Those that it computes are not seen. */
export function scriptInCode(code: string): string {
  if (!code.includes("tools.")) return "";
  return Array.from(code.slice(0, LONGEST_CODE).matchAll(COMMAND), ([, literal = ""]) =>
    literal
      .slice(1, -1)
      .replace(/\\([\s\S])/g, (_, next) => (next === "n" ? "\n" : next === "t" ? "\t" : next)),
  ).join("\n");
}
