title: Shrink the main bundle
project: storefront
provider: claude
start: 2026-08-26T09:15:00Z
turns:
  - user: first load on a phone takes 6 seconds. what's in the bundle?
    steps:
      - run: npm run build && node scripts/biggest-modules.mjs
        out: |
          {{bundle 28}}
          dist/assets/index-4be19a07.js  1,284.11 kB
          (!) Some chunks are larger than 500 kB after minification.
          moment-timezone 771 kB, react-dom 174 kB, swiper 139 kB
      - say: >-
          The main chunk is 1.28 MB, and 771 kB of that is moment-timezone with the history of every zone on
          earth. We use it in one component.
  - user: swap it for dayjs
    rewound: true
    steps:
      - read: src/components/DeliveryDate.tsx
      - edit: src/components/DeliveryDate.tsx
        diff: |
          -moment(eta)
          +dayjs(eta)
      - run: npx playwright test e2e/account.spec.ts
        out: |
          TypeError: dayjs(...).tz is not a function
        exit: 1
      - say: >-
          dayjs needs its utc, timezone and localizedFormat plugins for this, plus an import for each
          locale. Shall I add them?
  - user: do we need a date library at all? use whatever the browser has
    steps:
      - read: src/components/DeliveryDate.tsx
      - edit: src/components/DeliveryDate.tsx
        diff: |
          -  return <time>{moment(eta).tz("Europe/Berlin").locale(locale).format("LL")}</time>;
          +  const format = new Intl.DateTimeFormat(locale, { dateStyle: "long", timeZone: "Europe/Berlin" });
          +  return <time>{format.format(new Date(eta))}</time>;
      - run: npm uninstall moment-timezone && npm run build
        out: |
          {{bundle 28}}
          dist/assets/index-91c07d3e.js  512.40 kB
      - say: >-
          We decided to drop moment and use `Intl.DateTimeFormat` instead, because it does the same job at
          no download cost. The locale and zone are still explicit, so server and browser agree. The main
          chunk is 512 kB.
  - user: and the carousel?
    steps:
      - read: src/pages/Product.tsx
        text: |
          import Gallery from "../components/Gallery";
      - edit: src/pages/Product.tsx
        diff: |
          -import Gallery from "../components/Gallery";
          +const Gallery = lazy(() => import("../components/Gallery"));
      - run: npm run build && npx playwright test
        out: |
          dist/assets/index-0d55e2b1.js  371.92 kB
          {{browser 27}}
            27 passed (52.7s)
      - commit: Drop moment and load the gallery lazily
      - say: The gallery now loads on demand. The main bundle went from 1,284 kB to 372 kB in all.
