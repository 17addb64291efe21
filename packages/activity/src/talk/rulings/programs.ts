/** Programs that do one job, so that choosing one rules out the others. */
const RIVALS = [
  ["npm", "pnpm", "yarn", "bun"],
  ["pip", "uv", "poetry", "pipenv", "conda"],
  ["jest", "vitest", "mocha"],
  ["eslint", "biome"],
  ["prettier", "biome"],
  ["black", "ruff"],
  ["docker", "podman"],
  ["terraform", "tofu"],
];
const COMMAND = String.raw`\x60?([a-z][\w-]*(?: [\w:./=-]+)*)`;
/** What a text says not to run, with the words after it. */
export const SHUNNED = new RegExp(
  String.raw`(?:\b(?:never(?: ever)?|not|no longer|stop|dont|\w+n't)(?: just)? (?:use|using|run|running|call|need|have access to)|(?:,|\band|\bbut) (?:not|never)(?! (?:make|edit|touch|find|open|test)\b)|\b(?:instead of|rather than|avoid(?: using)?)|\bprefer \S+ (?:over|to)|\bnever(?= \x60)|不要使?用|禁止使?用) ?(?=${COMMAND})`,
  "gi",
);
const CHOSEN = /(?:\b(?:use|using|prefer|(?:switch|mov|migrat)\w* to)|使?用) ?`?([a-z]+)\b(?![.'-]\w)/gi;

/** Of the programs that have rivals, those that a text chooses, their rivals, and those of them that it names or else all. */
export function programsIn(text: string): { chosen: string[]; rivals: string[]; ruledOut: string[] } {
  const shunned = Array.from(
    text.matchAll(SHUNNED),
    ([, words = ""]) => words.toLowerCase().split(/[ .]/)[0],
  );
  const chosen = Array.from(text.matchAll(CHOSEN), ([, name = ""]) => name.toLowerCase()).filter(
    (name) => !shunned.includes(name) && RIVALS.some((group) => group.includes(name)),
  );
  const groups = RIVALS.filter((group) => group.some((name) => chosen.includes(name))).map((group) =>
    group.filter((name) => !chosen.includes(name)),
  );
  const ruledOut = groups.flatMap((others) => {
    const named = others.filter((name) => shunned.includes(name));
    return named.length > 0 ? named : others;
  });
  return { chosen, rivals: groups.flat(), ruledOut };
}
