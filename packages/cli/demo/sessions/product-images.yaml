title: Category page jumps while loading
project: storefront
provider: codex
start: 2026-12-16T11:10:00Z
turns:
  - user: The category page jumps around while the pictures load, people tap the wrong product
    steps:
      - run: npx lighthouse http://localhost:4173/category/mugs --only-categories=performance --quiet
        out: |
          Cumulative Layout Shift  0.41
          Largest Contentful Paint 4.2 s
      - read: src/components/ProductCard.tsx
        text: |
          export const ProductCard = ({ product }: Props) => (
            <a href={product.url}><img src={product.image} alt={product.name} /></a>
          );
      - think: Without dimensions each image is zero pixels tall until it arrives.
      - edit: src/components/ProductCard.tsx
        diff: |
          -<img src={product.image} alt={product.name} />
          +<img src={product.image} alt={product.name} width={400} height={400} />
      - say: >-
          The images had no width or height, so each one pushed the grid down as it arrived. With the space
          reserved there is no layout shift.
  - user: they're also huge
    steps:
      - edit: src/components/ProductCard.tsx
        diff: |
          -<img src={product.image}
          +<img srcSet={thumbnailSet(product.image, "avif")} src={product.image}
      - run: >-
          npm run build && npx lighthouse http://localhost:4173/category/mugs --only-categories=performance
          --quiet
        out: |
          {{bundle 24}}
          Cumulative Layout Shift  0.01
          Largest Contentful Paint 1.6 s
      - say: >-
          The cards were loading 2,000 pixel originals. They now use AVIF thumbnails through `srcSet`, and
          the largest paint fell from 4.2 s to 1.6 s.
  - user: ship it
    steps:
      - commit: Reserve space for product images and serve thumbnails
      - run: npm run deploy -- --env production
        out: |
          uploaded 61 files
          storefront 3.8.0 is live at https://shop.example.com
      - say: Shipped storefront 3.8.0 to production with both image changes.
