import { spawnSync } from "node:child_process";
import { printed, temporaryHome } from "@backtrail/testing/cli";
import { describe, expect, test } from "vitest";

/** How each shell is asked what may follow `$LINE`, once `$SCRIPT` is loaded. */
const ASKING = {
  bash: `source "$SCRIPT"; read -ra COMP_WORDS <<< "\${LINE}_"; COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    COMP_WORDS[COMP_CWORD]=\${COMP_WORDS[COMP_CWORD]%_}; _backtrail; printf '%s\\n' "\${COMPREPLY[@]}"`,
  // zsh completes only on a terminal, so its two helpers print here.
  zsh: `compdef() {}; compadd() { shift; print -l -- \${(M)@:#$words[CURRENT]*} }; source "$SCRIPT"
    words=("\${(@s: :)LINE}"); CURRENT=$#words; _backtrail`,
  fish: `source $SCRIPT; complete -C $LINE`,
};

describe.each(Object.keys(ASKING))("%s", (shell) => {
  test.skipIf(spawnSync(shell, ["--version"]).error)(
    "completes commands, their second words and their flags",
    async () => {
      const home = temporaryHome();
      home.write("script", await printed(home, "completion", shell));
      const choices = (line) => {
        const env = {
          PATH: process.env.PATH,
          HOME: home.path,
          SCRIPT: home.at("script"),
          LINE: `backtrail ${line}`,
        };
        const { stdout, stderr } = spawnSync(shell, ["-c", ASKING[shell]], {
          env,
          cwd: home.path,
          encoding: "utf8",
        });
        expect(stderr).toBe("");
        return stdout.split(/\s+/).filter(Boolean).sort();
      };
      expect(choices("sea")).toEqual(["search"]);
      expect(choices("index reb")).toEqual(["rebuild"]);
      expect(choices("search retry --session")).toEqual(["--session", "--session-limit"]);
      expect(choices("index stats --de")).toEqual(["--demo"]);
    },
  );
});
