import { Search } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { useApi } from "../api/queries";
import { addressOf, change, go, isRef } from "../app/address";
import { isReturning } from "../app/place";
import { moveFocus } from "../kit/keys";
import { searchAgain, useIsBehind, useSettled } from "./useSearch";

/** The word that is being typed, if the text ends in one. */
const lastWord = (text: string) => /(?<=^|\s)[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u.exec(text.slice(-80))?.[0];

export function SearchBox({ query }: { query: string }) {
  const box = useRef<HTMLInputElement>(null);
  // The box keeps its own text, since a browser refuses changes of the address that come too often.
  const [draft, setDraft] = useState(query);
  useEffect(() => setDraft(query), [query]);
  const [isLeaving, setLeaving] = useState(false);
  function setQuery(q: string) {
    setDraft(q);
    setLeaving(false);
    // The first letter makes an entry in the browser's history, and later ones change it.
    change({ q, limit: undefined, all: undefined }, { replace: query !== "" });
  }
  useEffect(() => {
    if (!isReturning()) box.current?.focus({ preventScroll: true });
  }, []);

  // The hits of an earlier query are about to go, so a step into the list waits for those of this one.
  const isBehind = useIsBehind();
  useEffect(() => {
    if (!isLeaving || isBehind) return;
    setLeaving(false);
    if (document.activeElement === box.current) moveFocus(1);
  }, [isLeaving, isBehind]);

  const start = lastWord(query) ?? "";
  const asked = useSettled(start);
  const suggested =
    useApi("suggest", { q: asked }, { enabled: asked.length > 1, keep: true }).data?.words ?? [];
  const completions = suggested.filter(
    (word) => start.length > 1 && word.toLowerCase().startsWith(start.toLowerCase()),
  );
  const complete = (word: string) => {
    setQuery(`${query.slice(0, -start.length)}${word} `);
    box.current?.focus();
  };

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>) {
    if (event.nativeEvent.isComposing) return;
    const isAtEnd = event.currentTarget.selectionStart === query.length;
    if (event.key === "Enter") void searchAgain();
    if (event.key === "ArrowRight" && isAtEnd && completions[0]) complete(completions[0]);
    else if (event.key === "Enter" && isRef(query)) go(addressOf(query.trim()));
    else if (event.key === "ArrowDown" || event.key === "Enter") setLeaving(true);
    else return;
    event.preventDefault();
  }

  return (
    <search className="search-box">
      <label>
        <Search />
        <input
          ref={box}
          type="search"
          aria-label="Search all history"
          placeholder="Search everything said and done"
          autoComplete="off"
          spellCheck={false}
          value={draft}
          onChange={({ target: { value } }) =>
            // A whole ref that arrives at once was pasted.
            isRef(value) && value.length > query.length + 1 ? go(addressOf(value.trim())) : setQuery(value)
          }
          onKeyDown={onKeyDown}
        />
        <kbd className="wide-only">/</kbd>
      </label>
      <div className="suggestions">
        {completions.map((word) => (
          <button key={word} type="button" aria-label={`Complete to ${word}`} onClick={() => complete(word)}>
            {word.slice(0, start.length)}
            <b>{word.slice(start.length)}</b>
          </button>
        ))}
        {!query && (
          <span>
            Words, <code>"a phrase"</code>, <code>prefix*</code>, <code>-excluded</code>, or a ref
          </span>
        )}
      </div>
    </search>
  );
}
