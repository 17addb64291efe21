/** Recalled text, before a front end puts it between the recall markers. */
export interface Passage {
  heading: string;
  body: string[];
  /** What to read next, and the arguments of `backtrail context` that open it. */
  next?: [label: string, ...target: string[]];
}

/** Ways to make a piece of text stand out. */
export type Emphasis = Record<"bold" | "dim" | "accent" | "warning" | "match", (text: string) => string>;

/** How a passage is written. */
export interface PassageOptions {
  /** Cut no text. */
  isFull: boolean;
  /** How its reader asks for that, such as `--full`. */
  fullOption: string;
  /** Default: none. */
  style?: Emphasis;
}

export const PLAIN: Emphasis = { bold: String, dim: String, accent: String, warning: String, match: String };
