/** Programs whose one-letter flags are run together, with the letters that people commonly run together. */
const FLAG_LETTERS: Readonly<Record<string, string>> = {
  ls: "aAlhtrRSdiFG",
  "rm cp mv ln mkdir chmod chown": "rRfvipanTsu",
  ps: "auxefwlH",
  tar: "xctzjJvfpCa",
  "grep egrep rg": "rRinlLvwEFPoHhcIqsSu",
  "curl wget": "fsSLkvIiOoJqX",
  "ssh scp": "fNnTtvLRCAqrp",
  rsync: "avzhPrlptuncHAX",
  "netstat ss lsof": "tulpnaeoiPr",
  "set bash sh": "euxoEvlc",
  "docker podman kubectl": "itdaqf",
  git: "fdxXnamuvsbq",
  "du df sort uname": "shanrkuTm",
  pacman: "SyuRnsQ",
};

/** Programs whose flags are whole words after one dash, with the common ones. */
const FLAG_WORDS: Readonly<Record<string, string>> = {
  find: "name iname type path exec execdir delete print print0 maxdepth mindepth mtime mmin newer size prune perm regex not empty user",
  go: "race run count cover coverprofile bench benchmem tags ldflags gcflags timeout mod short json trimpath",
  "java javac keytool":
    "jar classpath version verbose javaagent source target list keystore alias import genkey",
  "gcc g++ clang clang++ cc": "pthread shared static pedantic include isystem ansi",
  terraform:
    "auto-approve var var-file target out upgrade reconfigure backend-config destroy replace refresh-only",
  openssl:
    "out text noout connect servername newkey nodes days key keyout x509 subj showcerts new hex base64",
  ffmpeg: "crf preset map codec vcodec acodec filter_complex pix_fmt loglevel",
  xcodebuild: "scheme workspace project destination configuration sdk",
};

/** Two letters after a dash are a flag, except these topics. */
const SHORT_TOPICS = /^(?:ui|ux|ci|db|js|ts|go|py|md|qa|ai|s3|v\d)$/i;
/** Compiler and JVM switches: -Wall, -DskipTests, -Xmx2g, -fPIC, -fno-rtti. */
const SWITCH =
  /^(?:W(?:all|error|extra|pedantic|no-.*|l,.*)|D[A-Z].*|D[a-z]+[A-Z.].*|X(?:m[sx]|X|lint).*|fPI[CE]|fno-.*|[IL]\/.*)$/;
/** A PowerShell command, such as Remove-Item. */
const CMDLET = /^(?:[A-Z][a-z]+-[A-Z]\w+|powershell|pwsh)$/;

/**
 * Tells `-word`, which excludes, from a pasted flag, which is text to find.
 *
 * @param earlier - The chunks of the query before this one.
 */
export function isExclusion(chunk: string, earlier: readonly string[]): boolean {
  if (!chunk.startsWith("-") || chunk.startsWith("--")) return false;
  const word = chunk.slice(1);
  if (/^[^ -~]/.test(word)) return true;
  if (!/^[A-Za-z]./.test(word) || word.includes("=") || SWITCH.test(word)) return false;
  if (/^[A-Z]/.test(word) && earlier.some((previous) => CMDLET.test(previous))) return false;
  const letters = flagsOf(FLAG_LETTERS, earlier);
  if (letters.some((known) => isRunOf(known, word))) return false;
  if (word.length === 2) return SHORT_TOPICS.test(word);
  const words = flagsOf(FLAG_WORDS, earlier);
  if (words.some((known) => known.split(" ").includes(word))) return false;
  // `find . -samefile` is a command line; `find timeout -staging` is not.
  if (words.length > 0 && earlier.some((previous) => /^[-./~]/.test(previous))) return false;
  // With no program named, only what cannot be a word is a flag: -xzvf, but not -html.
  const isUnspeakable = word.length > 3 && !/[aeiouy]/i.test(word);
  return !(isUnspeakable && Object.values(FLAG_LETTERS).some((known) => isRunOf(known, word)));
}

function flagsOf(table: Readonly<Record<string, string>>, earlier: readonly string[]): string[] {
  return Object.entries(table)
    .filter(([programs]) => programs.split(" ").some((program) => earlier.includes(program)))
    .map(([, flags]) => flags);
}

/** A flag is given once, except those that add up, as in `ssh -vvv` and `ps -auxww`. */
function isRunOf(known: string, word: string): boolean {
  const letters = word.replace(/([vwuyf])\1+/g, "$1");
  return (
    letters.length <= known.length &&
    new Set(letters).size === letters.length &&
    [...letters].every((letter) => known.includes(letter))
  );
}
