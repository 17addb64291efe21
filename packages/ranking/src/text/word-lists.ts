import { stopWords } from "../query/stop-words.js";
import { VAGUE_WORDS } from "../query/vague-words.js";

const FILLERS = `always never instead rather than per via new old first last next second third three four five six seven
eight nine ten every each less few several whole else etc ok okay yes sure good great well better best right wrong must
may cannot let lets does done keep keeps kept run runs ran running add adds added adding fix fixes fixed fixing makes
making uses takes gets needs needed show shows shown see seen found find look looks check please thanks today
yesterday tomorrow off out over under down within across along whether though although however therefore currently
nothing everything everyone nobody anyone able available following based using including twice half almost nearly`;

const REPORT_WORDS = `about above after again against also already always another anything around back because been before being
below between both cannot could does doing done down during each either else even ever every first from further
gets give goes going have having here however instead into itself just keep know last less like look made make
makes many might more most much must need needed needs never next nothing once only other over please rather
really same should since some something still such sure take than that their them then there these they thing
things this those though three through under until upon used uses using very want well were what when where
whether which while will with within without work working works would your
added change changed changes chose code decide decided decision file files fixed settled update updated`;

// Made on first use, since a search needs neither.
let fillers: ReadonlySet<string> | undefined;
let reportWords: ReadonlySet<string> | undefined;

/** Whether a lower-case word says nothing of what prose is about: a stop word, a vague one, or one such as "okay". */
export function isFiller(word: string): boolean {
  fillers ??= new Set([...stopWords(), ...`${VAGUE_WORDS} ${FILLERS}`.split(/\s+/)]);
  return fillers.has(word);
}

/** Whether a lower-case word is one that any report of work has, such as "changed" or "because". */
export function isReportWord(word: string): boolean {
  reportWords ??= new Set(REPORT_WORDS.split(/\s+/));
  return reportWords.has(word);
}
