// What only the host can do.

/** Makes the memory at least this large, and returns its size. */
export declare function grow(bytes: usize): usize;
/** Replaces a word of the letters a to z with its stem, and returns the length of that. */
export declare function stem(word: usize, length: i32): i32;
/** Splits a run of text that has other characters than ASCII, or is very long, and hands its terms back. */
export declare function splitOther(start: usize, end: usize): void;
/** Notes where a block of the dictionary ends, where its last list does, and its last term. */
export declare function endBlock(end: i32, listsEnd: i32, term: usize, length: i32): void;
