import { expect, test } from "vitest";
import { classifyIntent, INTENTS } from "../src/index.js";

const EXAMPLES = {
  "plan-approvals": ["Yes, go ahead.", "Implement the following plan: deploy it"],
  "deploy-release": ["deploy this to staging and commit", "Cut a release"],
  "git-commands": ["commit and push", "Rebase onto main and fix what breaks"],
  "run-build-app": ["restart the dev server"],
  "code-review-qa": ["Review my changes for bugs"],
  "testing-verification": ["add unit tests for the parser"],
  documentation: ["Update the README"],
  "bug-fixes": ["TypeError: x is undefined", "yes but the login doesn’t work"],
  "refactor-cleanup": ["clean up the unused imports"],
  "planning-strategy": ["What are the next steps?"],
  "data-analysis": ["plot latency by region"],
  "content-creation": ["draft a short blog post"],
  "feature-design": ["Design the onboarding screen"],
  implementation: ["Add error handling to the importer", "can you move it left?", "use playwright"],
  research: ["How does the cache expire?", "explain this"],
  "feedback-context": ["no, the other one", "the customer is in Berlin"],
  other: ["  ", "<system-reminder>fix it</system-reminder>"],
};

test.each(INTENTS)("recognises %s", (intent) => {
  expect(EXAMPLES[intent].map(classifyIntent)).toEqual(EXAMPLES[intent].map(() => intent));
});

test("ignores what is pasted after the opening", () => {
  expect(classifyIntent(`explain this: ${"line ".repeat(100)} deploy failed`)).toBe("research");
});
