export { type ThreadFacts, threadFactsSchema } from "./model/facts.js";
export { type Action, actionSchema, type Part, partSchema } from "./model/part.js";
