import { type Command, flagsOf } from "./command.js";

/** Each shell's script, given what may follow each run of command words. Anything else completes as a file. */
export const COMPLETION_SCRIPTS = {
  bash: (choices: Choices) => `_backtrail() {
  local before="\${COMP_WORDS[*]:1:COMP_CWORD-1} " word="\${COMP_WORDS[COMP_CWORD]}" names flags
${caseOf(choices)}
  [[ $word == -* ]] && names=$flags
  COMPREPLY=($(compgen -W "$names" -- "$word"))
}
complete -o default -F _backtrail backtrail`,

  zsh: (choices: Choices) => `#compdef backtrail
_backtrail() {
  local before="\${(j: :)words[2,CURRENT-1]} " names flags
${caseOf(choices)}
  [[ $words[CURRENT] == -* ]] && names=$flags
  compadd -- \${=names} || _files
}
compdef _backtrail backtrail`,

  fish: (choices: Choices) => `function __backtrail_choices
  switch (string join ' ' -- (commandline -opc)[2..] | string collect --allow-empty)" "
${choices.map(({ words, names, flags }) => `    case '${words} ${names ? "" : "*"}'\n      string split -n ' ' -- '${names} ${flags}'`).join("\n")}
  end
end
complete -c backtrail -a '(__backtrail_choices)'`,
};

type Choices = { words: string; names: string; flags: string }[];

/**
 * What may follow each run of command words. The most specific comes first, since a shell takes the first case that
 * fits.
 */
export function choicesOf(commands: readonly Command[]): Choices {
  const split = commands.map(({ name }) => name.split(" "));
  const firsts = [...new Set(split.map(([first = ""]) => first))];
  const flags = (command: Command | undefined) =>
    Object.keys(command ? flagsOf(command) : {})
      .map((flag) => `--${flag}`)
      .join(" ");
  const families = firsts.map((words) => ({
    words,
    names: split.flatMap(([first, second]) => (first === words && second) || []).join(" "),
    flags: flags(commands.find(({ name }) => name === words)),
  }));
  return [
    { words: "", names: firsts.join(" "), flags: "--help --version" },
    ...families.filter(({ names }) => names !== ""),
    ...commands
      .toSorted((a, b) => b.name.length - a.name.length)
      .map((command) => ({ words: command.name, names: "", flags: flags(command) })),
  ];
}

function caseOf(choices: Choices): string {
  const cases = choices.map(
    ({ words, names, flags }) => `    "${words} "${names ? "" : "*"}) names="${names}" flags="${flags}" ;;`,
  );
  return `  case $before in\n${cases.join("\n")}\n  esac`;
}
