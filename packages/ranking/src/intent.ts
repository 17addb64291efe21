/** What a prompt can be for, in the order in which {@link classifyIntent} tries them. */
export const INTENTS = [
  "plan-approvals",
  "deploy-release",
  "git-commands",
  "run-build-app",
  "code-review-qa",
  "testing-verification",
  "documentation",
  "bug-fixes",
  "refactor-cleanup",
  "planning-strategy",
  "data-analysis",
  "content-creation",
  "feature-design",
  "implementation",
  "research",
  "feedback-context",
  "other",
] as const;

/** One of {@link INTENTS}. */
export type Intent = (typeof INTENTS)[number];

/** A prompt says what it wants at its start. The rest is usually pasted. */
const OPENING_LENGTH = 300;

// V8 compiles a regular expression when it is first run, so the table costs nothing at import.
const RULES: readonly (readonly [Intent, RegExp])[] = [
  [
    "plan-approvals",
    /^(?:(?:yes|yep|yeah|y|ok|okay|sure|great|perfect|please|approved?|lgtm|agreed|(?:looks|sounds) good(?: to me)?|go ahead|go for it|do it|do that|proceed|continue|carry on|keep going|option \w)\b[\s,.!]*){1,5}$|\b(?:(?:implement|execute|approve|go ahead with|proceed with|go with) (?:the|this|that|your) (?:following )?plan|plan (?:is approved|looks good))\b/,
  ],
  [
    "deploy-release",
    /\b(?:(?:re)?deploy(?:ing|ment)?|roll ?out|ship it|go live|publish (?:it|to|the package|a new)|npm publish|(?:cut|tag|make|prepare|do|create|publish) (?:a|the) (?:new )?release|release (?:v?\d|it\b|to\b)\S*|bump (?:the )?version|(?:push|ship|promote) (?:\w+ )?to (?:prod|production|staging))\b/,
  ],
  [
    "git-commands",
    /^(?:please |now )?(?:commit|push|pull|merge|stash|squash|amend)\b(?! (?:the |these |two )*(?:functions?|lists?|arrays?|notifications?)\b)|\b(?:git [a-z]+|rebase|cherry-pick|merge conflicts?|force[- ]push|(?:and|then) (?:commit|push)|commit (?:this|that|it|these|everything|the changes)|(?:open|create|make|raise) (?:a|the) (?:new |draft )?(?:pr|pull request|branch|commit))\b/,
  ],
  [
    "run-build-app",
    /\b(?:(?:run|start|restart|launch|stop|rebuild|compile|spin up) (?:the |my |our )?(?:dev |local )?(?:app|server|build|project|container|service|site|frontend|backend|simulator)|build (?:the |my |our )(?:app|project|image)|(?:npm|pnpm|yarn) (?:run )?(?:dev|start|build)|docker[ -]compose up)\b/,
  ],
  [
    "code-review-qa",
    /\b(?:review|audit|critique|proofread|look over|sanity[- ]check|qa|code quality|any (?:issues|problems) (?:with|in))\b/,
  ],
  [
    "testing-verification",
    /^(?:please )?test\b|\b(?:(?:run|rerun|write|add) (?:\w+ ){0,3}tests?|(?:unit|integration|e2e|smoke|regression) tests?|test (?:it|this|that|coverage|suite)|verify|double[- ]check|make sure (?:it|that|this) works)\b/,
  ],
  [
    "documentation",
    /^(?:please )?document\b|\b(?:readme|changelog|docstrings?|jsdoc|doc comments?|documentation|(?:update|write|add|to|improve) (?:the )?docs|add comments)\b/,
  ],
  [
    "bug-fixes",
    /\b(?:fix(?:es|ing)?|bugs?|debug|broken?|crash(?:es|ed|ing)?|fail(?:s|ed|ing|ure)|flaky|regression|traceback|exception|\w*error(?! (?:handling|messages?|pages?))|hangs|(?:not|isn'?t|stopped) working|(?:doesn'?t|does not|didn'?t) work)\b/,
  ],
  [
    "refactor-cleanup",
    /\b(?:refactor\w*|clean(?: (?:it|this|that))? ?up|tidy|simplify|rename|reorgani[sz]e|restructure|deduplicate|dead code|unused|extract (?:\w+ ){1,4}into|split (?:\S+ ){1,4}into)\b/,
  ],
  [
    "planning-strategy",
    /\b(?:plan|planning|roadmap|strategy|prioriti[sz]e|next steps|milestones?|brainstorm|trade-?offs?|pros and cons|best approach|should we)\b/,
  ],
  [
    "data-analysis",
    /\b(?:analy[sz]e|analysis|statistics|plot|histogram|correlat\w+|dataset|dataframe|median|percentiles?|outliers?)\b/,
  ],
  [
    "content-creation",
    /\b(?:blog post|newsletter|tweet|press release|slide deck|slides|announcement|(?:write|draft) (?:\w+ ){1,3}(?:post|article|email|essay|story|copy|tutorial))\b/,
  ],
  [
    "feature-design",
    /\b(?:(?:re)?design|mock-?ups?|wireframes?|ux|user (?:flow|story|experience)|new feature|feature idea|what if we)\b/,
  ],
  [
    "implementation",
    /\b(?:implement|scaffold|integrate|wire up|hook up)\b|(?:^|[.!,] |\b(?:please|now|you|let's|to) )(?:add|create|build|write|make|change|update|remove|delete|replace|set up|install|migrate|convert)\b/,
  ],
  [
    "research",
    /\b(?:research|investigate|explain|look (?:up|into)|find out|search for|compare|tell me|show me|summari[sz]e)\b/,
  ],
  [
    "feedback-context",
    /^(?:no|nope|thanks|thank you|fyi|note|for context|that's|i (?:meant|prefer|don't like))\b/,
  ],
];
const INJECTED =
  /^(?:<[a-z][\w-]*[ >]|\[request interrupted|caveat: the messages|this session is being continued|# agents\.md)/;
const POLITE_REQUEST =
  /^(?:please|let's|lets|(?:can|could|would|will) (?:you|we)|(?:i|we) (?:want|need|would like)|i'd like)\b/;
const QUESTION = /^(?:what|why|how|where|when|which|who|is|are|does|did|can|should)\b|\?(?:\s|$)/;
const ORDER =
  /^(?:now |also |then )?(?:use|move|put|set|try|run|do|give|keep|switch|turn|enable|disable|drop|bump|upgrade|raise|lower|increase|generate|handle|support|allow)\b/;

/**
 * Guesses what a prompt is for, by English keywords in its first 300 characters. The first of {@link INTENTS}
 * whose words occur wins. Failing all, a question is `research`, a request `implementation` and anything else
 * `feedback-context`. Empty text, and text that a client injected, is `other`.
 */
export function classifyIntent(prompt: string): Intent {
  const opening = prompt.trimStart().slice(0, OPENING_LENGTH).toLowerCase().replaceAll("’", "'");
  if (opening === "" || INJECTED.test(opening)) return "other";
  for (const [intent, keywords] of RULES) if (keywords.test(opening)) return intent;
  if (POLITE_REQUEST.test(opening)) return "implementation";
  if (QUESTION.test(opening)) return "research";
  return ORDER.test(opening) ? "implementation" : "feedback-context";
}
