export { type Clause, parseQuery, type Query, shorterStems } from "./query/parse.js";
export { stemOf, type Token, tokenize } from "./text/tokenize.js";
