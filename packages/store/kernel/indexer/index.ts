export { invert } from "./inverting";
export { allocate, freeFrom } from "./memory";
export { addInput, mergeTerms, startMerge, startOutput } from "./merging";
export { addToken, dropTokens, lastDigest, roomForText, split, start, termAt } from "./splitting";
export { endSegment, startOfLists } from "./writing";
