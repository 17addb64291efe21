title: Live results under the search box
project: storefront
provider: claude
start: 2026-06-03T14:10:00Z
turns:
  - user: Show results while typing. The endpoint is GET /products?q=
    steps:
      - read: src/api/client.ts
      - write: src/hooks/useSuggestions.ts
        text: |
          export function useSuggestions(text: string) {
            const [items, setItems] = useState<Product[]>([]);
            useEffect(() => {
              request(`/products?q=${encodeURIComponent(text)}`).then((reply) => reply.json()).then(setItems);
            }, [text]);
            return items;
          }
      - say: "`useSuggestions` fetches on every change and returns the products."
  - user: that's a request per key
    steps:
      - edit: src/hooks/useSuggestions.ts
        diff: |
          -export function useSuggestions(text: string) {
          +export function useSuggestions(typed: string) {
          +  const text = useDebounced(typed, 200);
      - say: It now waits for a 200 ms pause in typing.
  - user: sometimes I type "lamp" and get the results for "la"
    steps:
      - think: The shorter query matches more and answers later, overwriting the newer reply.
      - read: src/hooks/useSuggestions.ts
      - edit: src/hooks/useSuggestions.ts
        diff: |
          -    request(`/products?q=${encodeURIComponent(text)}`).then((reply) => reply.json()).then(setItems);
          +    const controller = new AbortController();
          +    fetchProducts(text, controller.signal).then(setItems, ignoreAbort);
          +    return () => controller.abort();
      - say: >-
          The replies came back out of order and the slower, older one won. Each request is now cancelled
          when the text changes.
  - user: what do we show when there's nothing
    steps:
      - say: >-
          At the moment an empty box. I would repeat the words that were typed and list the three most
          popular categories, so that it is not a dead end.
  - user: yes
    steps:
      - write: src/components/NoResults.tsx
        text: |
          export const NoResults = ({ text }: { text: string }) => (
            <section><p>Nothing found for “{text}”.</p><PopularCategories count={3} /></section>
          );
      - run: npx playwright test
        out: |
          {{browser 27}}
            27 passed (53.4s)
      - say: Added `NoResults`.
  - user: good, commit
    steps:
      - commit: Suggest products while typing
      - say: Committed, with two new files.
