// Programs whose flags are whole words or letter clusters after one dash.
const COMMANDS = new Set(
  `ls rm cp ps tar find grep rg curl wget ssh scp rsync netstat ss lsof gcc clang java javac go terraform
  openssl ffmpeg xcodebuild keytool powershell pwsh set uname chmod chown docker kubectl git`.split(/\s+/),
);

/**
 * Tells `-word`, which excludes, from a pasted flag, which is text to find.
 *
 * @param earlier - The chunks of the query before this one.
 */
export function isExclusion(chunk: string, earlier: readonly string[]): boolean {
  if (!chunk.startsWith("-") || chunk.startsWith("--")) return false;
  const word = chunk.slice(1);
  if (/^[^ -~]/.test(word)) return true;
  if (!/^[A-Za-z].{2}/.test(word) || word.includes("=")) return false;
  // Compiler and JVM switches: -Wall, -DskipTests, -Xmx2g.
  if (/^(?:W(?:all|error|extra|no-.*)|D[A-Z].*|D[a-z]+[A-Z.].*|X(?:m[sx]|X|lint).*)$/.test(word))
    return false;
  const afterCommand = earlier.some((previous) => COMMANDS.has(previous));
  if (!/^[A-Za-z]+$/.test(word)) return true;
  const isLetterCluster = !/[aeiouy]/i.test(word) && new Set(word).size === word.length && word.length > 3;
  return !(afterCommand ? word.length <= 5 || followsPath(earlier) : isLetterCluster);
}

/** `find . -maxdepth` is a command line; `docker timeout -staging` is not. */
function followsPath(earlier: readonly string[]): boolean {
  return earlier.some((previous) => /^[-./~]/.test(previous));
}
