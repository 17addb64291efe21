const ASSENT =
  /^(?:(?:yes|yep|yeah|ok|okay|sure|fine|great|good|perfect|thanks|please|then|now|so|just|of course|agreed|approved|lgtm|(?:looks|sounds) (?:good|right|fine)|makes sense|go (?:ahead|on|for it)|go(?=\W*$)|carry on|proceed|continue)\b[\s,.!]*)+/i;
const ORDER_ABOUT_IT =
  /^(?:\w+ (?:it|that|this one|them|those|both)\b|(?:fix|apply|commit|push|implement|merge)\b\W*$)/i;
const NO_ORDER =
  /^(?:is|was|are|does|did|do(?! (?:it|that|both))|will|can|why|how|what|forget|ignore|skip|leave)\b/i;

/** Whether a prompt means nothing without the reply before it, as "ok do it" does. */
export function isAssent(prompt: string): boolean {
  if (prompt === "" || prompt.length > 80 || /^thanks\W*$/i.test(prompt)) return false;
  const rest = prompt.replace(ASSENT, "");
  return rest === "" || (ORDER_ABOUT_IT.test(rest) && !NO_ORDER.test(rest));
}
