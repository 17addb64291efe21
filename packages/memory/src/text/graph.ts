export {
  graphFileText,
  graphNeighborsText,
  graphPlaybookText,
  graphRebuildText,
  graphSearchText,
  graphTimelineText,
} from "../graph/text/graph.js";
export { whyText } from "../graph/text/why.js";
