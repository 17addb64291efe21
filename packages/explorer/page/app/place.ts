/**
 * Brings the reader back to where they were in an entry of the browser's history. The browser cannot, because what they
 * were looking at is only fetched and rendered later, and what lies above it may have changed its height.
 */

/** An element, in terms that outlive a reload. */
interface Landmark {
  selector: string;
  /** Which of the selector's matches it is. */
  position: number;
}

interface Place {
  /** Null in a view that scrolls to its own rows. */
  scrollY: number | null;
  focused?: Landmark;
  inView?: Landmark & { top: number };
}

/** The height, in pixels, of the bars that cover the top of the window. */
export const COVERED = 104;
const NAMING_ATTRIBUTES = ["data-place", "href", "aria-label"];
const CONTROLS = "a, button, input, select, summary";
const LOOK_MS = 300;
const READER_INPUTS = ["wheel", "touchmove", "pointerdown", "keydown"] as const;

let entry = "";
let returning: { place: Place; stop: AbortController } | undefined;
let isPlacingFocus = false;

function landmarkOf(element: Element | null | undefined): Landmark | undefined {
  const name = NAMING_ATTRIBUTES.find((each) => element?.hasAttribute(each));
  if (!element || !name) return undefined;
  const selector = `main [${name}="${CSS.escape(element.getAttribute(name) ?? "")}"]`;
  const position = [...document.querySelectorAll(selector)].indexOf(element);
  return position < 0 ? undefined : { selector, position };
}

const elementAt = (landmark?: Landmark) =>
  landmark && document.querySelectorAll<HTMLElement>(landmark.selector)[landmark.position];

function isInView(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  // The bars at the top stay in view, so what is in them tells nothing of the scroll.
  return bottom > COVERED && top < innerHeight;
}

function currentPlace(): Place {
  const focused = landmarkOf(document.activeElement);
  const shown = [elementAt(focused) ?? [], ...document.querySelectorAll("[data-place], [data-item]")]
    .flat()
    .find((element) => !element.closest("aside") && isInView(element));
  const landmark = landmarkOf(shown);
  return {
    scrollY: document.querySelector("[data-scrolls-itself]") ? null : scrollY,
    focused,
    inView: shown && landmark && { ...landmark, top: shown.getBoundingClientRect().top },
  };
}

/** Call it while the page still shows the entry that is being left. */
export function rememberPlace(): void {
  const place = returning?.place ?? currentPlace();
  letGo();
  try {
    sessionStorage.setItem(`backtrail.place.${entry}`, JSON.stringify(place));
  } catch {
    // The browser refuses storage, so the reader comes back to the top.
  }
}

function rememberedPlace(): Place | null {
  try {
    return JSON.parse(sessionStorage.getItem(`backtrail.place.${entry}`) ?? "null");
  } catch {
    return null;
  }
}

function letGo(): void {
  returning?.stop.abort();
  returning = undefined;
}

/** Whether the reader is being brought back to a place, so that a view must not take the focus. */
export const isReturning = () => returning !== undefined;

/** Moves the focus to a place that is being held, which must not count as the reader's own move. */
export function placeFocus(element: HTMLElement | undefined): void {
  isPlacingFocus = true;
  element?.focus({ preventScroll: true });
  isPlacingFocus = false;
}

/** Puts the remembered place into view and focus, as far as it exists yet. Returns whether it is in view. */
export function holdPlace(): boolean {
  if (!returning) return false;
  const { focused, inView, scrollY: offset } = returning.place;
  const box = elementAt(inView)?.getBoundingClientRect();
  // What was unfolded may be folded again, and must not vanish above the window.
  if (box && inView) scrollBy(0, box.top - (inView.top + box.height > COVERED ? inView.top : COVERED));
  else if (offset !== null) scrollTo(0, offset);
  // The focus may still be on a row of the entry that was left, or on something that the reader had scrolled away from.
  const wanted = elementAt(focused) ?? (document.activeElement as HTMLElement);
  const { top, bottom } = wanted.getBoundingClientRect();
  placeFocus(bottom > 0 && top < innerHeight ? wanted : (document.querySelector("main") ?? undefined));
  return box !== undefined;
}

/**
 * Calls `release` once the reader moves or the page has loaded, whichever is first. Until then a view may hold a place
 * against what changes size around it. Dragging the scroll bar sends no input in some browsers, so input alone won't do.
 */
export function whenSettled(release: () => void, signal: AbortSignal): void {
  let wasIdle = false;
  const timer = setInterval(() => {
    const isIdle = !document.querySelector("#root:empty, main .loading, main [aria-busy=true]");
    if (isIdle && wasIdle) release();
    wasIdle = isIdle;
  }, LOOK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  const onInput = ({ altKey, metaKey }: KeyboardEvent | MouseEvent | TouchEvent) => {
    // The keys that went back may still be down.
    if (!altKey && !metaKey) release();
  };
  for (const input of READER_INPUTS)
    addEventListener(input, onInput, { signal, passive: true, capture: true });
  // A screen reader or voice control moves the focus without sending a key or a click.
  const onFocus = ({ target }: FocusEvent) => {
    if (!isPlacingFocus && target instanceof Element && target.matches(CONTROLS)) release();
  };
  addEventListener("focusin", onFocus, { signal });
}

/** Call it on arriving in an entry. */
export function enterPlace(): void {
  if (!history.state?.entry) history.replaceState({ entry: `${Math.random()}` }, "");
  entry = history.state.entry;
  const place = rememberedPlace();
  if (!place) return;
  const stop = new AbortController();
  returning = { place, stop };
  const holdSoon = () => requestAnimationFrame(holdPlace);
  const observer = new MutationObserver(holdSoon);
  observer.observe(document.body, { childList: true, subtree: true, attributeFilter: ["style"] });
  stop.signal.addEventListener("abort", () => observer.disconnect());
  holdSoon();
  whenSettled(letGo, stop.signal);
}
