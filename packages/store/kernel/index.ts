export { clear } from "./arrays";
export { setColumns, setDetails } from "./columns";
export { countParts, countQuarters, missingDetails } from "./counting";
export { highest } from "./highest";
export { admit, collect, exclude, tally, useMatches } from "./matching";
export { bestPassages } from "./passage";
export { addCloseness, decode, either, gather, intersect, positions, subtract } from "./postings";
export { add, bestText, chooseLeaders, score, scoreAll } from "./scoring";
export { linkTurns, settleUnit, useTurns } from "./turns";
