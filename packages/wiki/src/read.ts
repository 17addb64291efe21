// What a reader needs. It loads neither zod nor the code that writes pages.
export { refsIn } from "./pages/citations.js";
export { findPage, type Page, type PageType, pageTitle, pageType } from "./pages/names.js";
export { type PagePassage, passagesOf } from "./query/passages.js";
export { type Answer, type Passage, type QueryOptions, queryPages } from "./query/query.js";
export { listedPages } from "./storage/listed.js";
export { openWiki, type Wiki, type WikiOptions } from "./storage/wiki.js";
