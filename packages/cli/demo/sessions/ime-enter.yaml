title: 変換確定のEnterで検索が走る
project: storefront
provider: copilot
start: 2026-09-02T12:05:00Z
turns:
  - user: 検索ボックスで日本語を入力すると、変換を確定するEnterで検索が実行されてしまいます。原因は？
    steps:
      - read: src/components/SearchBox.tsx
        text: |
          export function SearchBox({ onSearch }: Props) {
            const onKeyDown = (event: KeyboardEvent<HTMLInputElement>) => {
              if (event.key === "Enter") onSearch(event.currentTarget.value);
            };
            return <input type="search" onKeyDown={onKeyDown} />;
          }
      - think: The Enter that confirms an IME candidate also fires keydown.
      - say: IMEの変換確定でも keydown が発生するためです。`isComposing` が true の間は Enter を無視する必要があります。
  - user: 直して
    steps:
      - edit: src/components/SearchBox.tsx
        diff: |
          -    if (event.key === "Enter") onSearch(event.currentTarget.value);
          +    if (event.nativeEvent.isComposing || event.keyCode === 229) return;
          +    if (event.key === "Enter") onSearch(event.currentTarget.value);
      - run: npx playwright test
        out: |
          {{browser 28}}
            28 passed (55.3s)
      - say: 修正しました。Safari は確定の直前に `isComposing` を false にするので、keyCode 229 も確認しています。
  - user: commit it, in English please
    steps:
      - commit: Ignore Enter while an input method is composing
      - say: >-
          Committed. The search box no longer submits when someone presses Enter to confirm Japanese or
          Chinese input.
