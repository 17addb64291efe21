/** About the commands of a long turn. */
const MOST_CHARACTERS = 2 ** 19;

/**
 * Remembers what a function gave for the latest scripts. Actions, events, rulings, digests and signals all ask about
 * the same commands, and so share one parse.
 */
export function oncePerScript<Item>(parse: (script: string) => Item[]): (script: string) => readonly Item[] {
  const known = new Map<string, Item[]>();
  let characters = 0;
  return (script) => {
    let items = known.get(script);
    if (items) return items;
    items = parse(script);
    characters += script.length;
    if (characters > MOST_CHARACTERS) {
      known.clear();
      characters = script.length;
    }
    known.set(script, items);
    return items;
  };
}
