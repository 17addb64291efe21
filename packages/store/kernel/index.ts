export { clear } from "./arrays";
export { setColumns } from "./columns";
export { highest } from "./highest";
export { admit, exclude, hidden, matched, tally, useMatches } from "./matching";
export { addCloseness, decode, either, gather, intersect, positions } from "./postings";
export { add, bestText, chooseLeaders, findTurns, score, scoreAll } from "./scoring";
export { linkTurns, settleUnit, useTurns } from "./turns";
