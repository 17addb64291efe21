const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
const TASK_RUNNER = /^(?:make|just|task|rake|turbo|nx|lerna|gradlew?|mvnw?|poe|invoke|composer)$/;
/** What a package manager does itself, when it is not told to `run`. */
const OWN_COMMAND =
  /^(?:i|install|ci|add|remove|rm|up|update|upgrade|publish|version|deploy|pack|link|list|ls|view|info|why|audit|outdated|create|init|config|store|pm|rebuild)$/;
const INTERPRETER = /^(?:(?:ba|z)?sh|node|tsx|ts-node|python[\d.]*|ruby|php|pwsh)$/;
const SCRIPT = /\.(?:sh|bash|[cm]?[jt]s|py|rb|ps1)$/;

/** The options before a subcommand that take a value, by program. */
const TAKES_VALUE: readonly [program: RegExp, option: RegExp][] = [
  [/^git$/, /^(?:-[cC]|--git-dir|--work-tree)$/],
  [/^(?:kubectl|helm|helmfile)$/, /^(?:-[nfe]|--(?:namespace|context|kube-context|kubeconfig))$/],
  [/^pnpm$/, /^(?:-[FC]|--filter|--dir)$/],
  [/^(?:npm|yarn|bun)$/, /^(?:-[wF]|--(?:filter|workspace|prefix|cwd))$/],
  [/^(?:npx|bunx|uvx|uv|poetry)$/, /^(?:-p|--(?:package|from|with|project|directory|extra|group|python))$/],
  [/^(?:make|just|task|mise|turbo|mvnw?|gradlew?)$/, /^(?:-[CfdpE]|-pl|--(?:cd|dir|filter|justfile))$/],
  [
    /^(?:docker|podman|docker-compose)$/,
    /^(?:-[fpevwuH]|--(?:file|env|env-file|profile|name|user|network))$/,
  ],
  [/^ssh$/, /^-[iopFJlLR]$/],
  [/^gh$/, /^(?:-[RrfF]|--(?:repo|ref|field|raw-field))$/],
  [/^(?:node|tsx|ts-node)$/, /^(?:-r|--require|--import|--loader)$/],
];

/** The words from the first that is no option of the program. */
function afterOptions(program: string, words: readonly string[]): string[] {
  const takesValue = TAKES_VALUE.find(([name]) => name.test(program))?.[1];
  let at = 0;
  while (/^[-+]|^\w+=/.test(words[at] ?? "")) at += takesValue?.test(words[at] ?? "") ? 2 : 1;
  return words.slice(at);
}

/**
 * What a program call runs, in the forms that the catalogues test from their start: the program's bare name and its
 * subcommand, without launchers and leading options. A package script, a `make` target and a script file have the form
 * `task <name>`, and a dispatched workflow `workflow <name>`. An argument never comes first, so a name in one fires nothing.
 *
 * @example
 * formsOf("npx -y wrangler@3 deploy"); // ["wrangler deploy"]
 * formsOf("npm -w api run db:migrate"); // ["task db:migrate"]
 */
export function formsOf(call: string): string[] {
  return formsIn(call.split(" ", 60));
}

function formsIn([path = "", ...words]: readonly string[]): string[] {
  const program = path.replace(/^.*[/\\]|(?<=.)@[^/]*$|\.(?:exe|cmd)$/g, "").toLowerCase();
  if (program === "") return [];
  const rest = afterOptions(program, words);
  const [action = "", ...more] = rest;
  const operands = afterOptions(program, more);
  const own = [program, ...rest].join(" ");
  const task = (named: readonly string[]) => (named.length > 0 ? [`task ${named.join(" ")}`] : []);
  const afterDashes = () => (words.includes("--") ? formsIn(words.slice(words.indexOf("--") + 1)) : []);

  if (/^(?:npx|pnpx|bunx|uvx|sudo|time|env|cross-env|xargs|nice|exec|xvfb-run|corepack)$/.test(program))
    return formsIn(rest);
  if (/^(?:uv|poetry|pipenv|pdm|hatch|pipx|bundle) (?:run|exec) /.test(own)) return formsIn(operands);
  if (program === "rtk") return formsIn(/^(?:test|err|proxy)$/.test(action) ? more : rest);
  if (/^(?:dotenvx?|op|doppler|aws-vault|infisical|mise (?:x|exec)) /.test(own)) return afterDashes();
  if (PACKAGE_MANAGER.test(program)) {
    if (/^(?:exec|dlx|x)$/.test(action)) return formsIn(operands);
    if (action === "workspace") return formsIn([program, ...more.slice(1)]);
    if (/^(?:-e|-p|--eval|--check)$/.test(words[0] ?? "")) return [];
    const named = /^run(?:-script)?$/.test(action) ? operands : rest;
    if (named === rest && OWN_COMMAND.test(action)) return [own];
    if (SCRIPT.test(named[0] ?? "")) return formsIn(named);
    // All but npm also run an installed program in this way.
    return [...task(named), ...(program === "npm" ? [] : formsIn(named))];
  }
  if (/^(?:mise (?:run|r)|deno task) /.test(own)) return task(operands);
  if (TASK_RUNNER.test(program)) {
    if (words.includes("-n")) return [];
    const named = action === "run" && operands.length > 0 && program !== "make" ? operands : rest;
    if (program === "make" && named.length === 0) return ["task build"];
    const targets = /^(?:make|gradlew?|mvnw?|turbo)$/.test(program) ? named.filter(isTarget) : [];
    return targets.length > 1 ? targets.flatMap((target) => task([target])) : task(named);
  }
  if (INTERPRETER.test(program)) {
    if (words[0] === "-m") return formsIn(words.slice(1));
    if (words.includes("--test")) return [["node --test", ...rest].join(" ")];
    // With these, a script is only checked, or is no file.
    const options = words.slice(0, words.length - rest.length);
    return options.some((word) => /^(?:-|-\w*[ncep]|--check|--eval)$/.test(word)) ? [] : formsIn(rest);
  }
  if (program === "ssh") return formsIn(more);
  if (/^gh workflow run /.test(own)) {
    const [workflow = ""] = afterOptions(program, more.slice(1));
    return [own, `workflow ${workflow.replace(/^.*\/|\.ya?ml$/g, "")}`];
  }
  if (/^kubectl exec /.test(own)) return [own, ...afterDashes()];
  if (/^(?:docker|podman)(?:-compose)?$/.test(program)) {
    const [verb = "", ...target] = action === "compose" ? operands : rest;
    return [own, ...(/^(?:exec|run)$/.test(verb) ? formsIn(afterOptions(program, target).slice(1)) : [])];
  }
  const isScript = SCRIPT.test(program) || /^(?:\.\/)?(?:bin|scripts?)\/|^\.\/[^/]+$/.test(path);
  return [
    [program, ...(/^(?:git|kubectl|helm|helmfile|cargo)$/.test(program) ? rest : words)].join(" "),
    ...(isScript ? task([program.replace(SCRIPT, ""), ...words]) : []),
  ];
}

function isTarget(word: string, at: number, words: readonly string[]): boolean {
  return /^[a-z:][\w:-]*$/i.test(word) && !words[at - 1]?.startsWith("-");
}
