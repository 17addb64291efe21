import { type Random, times } from "./random.js";

const GLUE =
  "the the the to to a a and of in is it that for we this with on not so but be now when why how did".split(
    " ",
  );

/** The real words of the vocabulary, commonest first. */
export const COMMON_WORDS =
  `file test error data name type value user config build session request update result
  path function server client index state message check change list query cache token event response import route
  model table handler schema timeout deploy branch commit merge retry queue worker auth login database migration
  render layout component stream buffer parser search filter limit offset cursor lock thread memory leak crash
  release version package script docker cloudflare webhook payment invoice refund checkout cookie header proxy
  socket certificate backfill facets timeline viewer shader latency deadlock rollback throttle pagination
  idempotent`.split(/\s+/);

const SYLLABLES = [..."bcdfghklmnprstvw"].flatMap((consonant) =>
  ["a", "e", "i", "o", "u", "an", "er", "ol"].map((vowel) => consonant + vowel),
);

const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** Made-up words with a Zipf distribution: good for timing, useless for judging relevance. */
export class Text {
  readonly #random: Random;
  /** Commonest first. */
  readonly vocabulary: readonly string[];

  constructor(random: Random) {
    this.#random = random;
    const madeUp = times(200_000, (i) => times(i < 4000 ? 2 : 3, () => random.pick(SYLLABLES)).join(""));
    this.vocabulary = [...COMMON_WORDS, ...madeUp];
  }

  word(): string {
    const rank = Math.floor(3 * (this.vocabulary.length / 3) ** (this.#random.next() ** 1.3)) - 3;
    return this.vocabulary[rank] as string;
  }

  identifier(): string {
    if (this.#random.chance(0.4)) return this.word();
    return this.#random.chance(0.8) ? this.word() + capital(this.word()) : `${this.word()}_${this.word()}`;
  }

  sentence(): string {
    const random = this.#random;
    const words = times(6 + random.below(12), () => (random.chance(0.45) ? random.pick(GLUE) : this.word()));
    return `${capital(words.join(" "))}.`;
  }

  prose(length: number): string {
    let text = this.sentence();
    while (text.length < length) text += (this.#random.chance(0.2) ? "\n\n" : " ") + this.sentence();
    return text;
  }

  code(length: number): string {
    const random = this.#random;
    const names = times(10 + Math.floor(Math.sqrt(length) / 2), () => this.identifier());
    const name = () => random.pick(names, 2);
    const shapes = [
      () => `  const ${name()} = await ${name()}.${name()}(${name()}, "${name()}");`,
      () => `export function ${name()}(${name()}: string, ${name()}: number) {`,
      () => `    if (!${name()}) return null;`,
      () => `      ${name()}: ${name()}.${name()} ?? ${random.below(100)},`,
      () => `import { ${name()} } from "./${name()}";`,
      () => `  // ${this.sentence()}`,
      () => "  }",
      () => "    });",
      () => "",
    ];
    let text = "";
    while (text.length < length) text += `${random.pick(shapes)()}\n`;
    return text;
  }

  log(length: number): string {
    const random = this.#random;
    let text = "";
    while (text.length < length) {
      const place = `${random.pick(["info", "PASS", "warn", "  at"])} src/${this.word()}.ts:${random.below(400)}`;
      const message = `${this.word()} ${this.word()} ${random.chance(0.1) ? random.hex(7) : ""}`;
      text += `${place} ${message} (${random.below(900)} ms)\n`;
    }
    return text;
  }
}
