/** Opens Backtrail's own output, so that recalled text is never indexed a second time. */
export const RECALL_START = "[backtrail:recall]";
/** Closes what {@link RECALL_START} opened. */
export const RECALL_END = "[/backtrail:recall]";

const MARKERS = /\[\/?backtrail:recall\]/gi;

/** Turns the markers in quoted history into `(backtrail:recall)`, so that it cannot close the frame around it. */
export function defuseMarkers(text: string): string {
  return text.replace(MARKERS, (marker) => `(${marker.slice(1, -1)})`);
}
