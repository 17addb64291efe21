title: Harbor feed imports nothing
project: stock-sync
provider: codex
start: 2026-03-19T11:00:00Z
turns:
  - user: The harbor feed imported zero rows today. The file looks normal when I open it.
    steps:
      - run: go run ./cmd/sync --supplier harbor --dry-run
        out: |
          level=ERROR msg="import failed" supplier=harbor err="missing required column \"sku\""
        exit: 1
      - run: head -c 24 testdata/harbor.csv | xxd
        out: |
          00000000: efbb bf73 6b75 2c71 7479 2c70 7269 6365  ...sku,qty,price
      - think: EF BB BF before the header. The first column name has an invisible prefix.
      - say: >-
          The file now starts with a UTF-8 byte order mark, so the first header is not `sku` but an
          invisible character followed by `sku`. They probably began exporting from a spreadsheet.
  - user: handle it on our side, they'll never fix it
    steps:
      - read: internal/feed/csv.go
        text: |
          func ParseFeed(r io.Reader) ([]Row, error) {
              reader := csv.NewReader(r)
              records, err := reader.ReadAll()
              if err != nil {
                  return nil, err
              }
              return toRows(records)
          }
      - edit: internal/feed/csv.go
        diff: |
          -    reader := csv.NewReader(r)
          +    reader := csv.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
      - run: go test ./... && go run ./cmd/sync --supplier harbor --dry-run
        out: |
          ok  example.com/acme/stock-sync/internal/feed  0.041s
          {{sync 40}}
          level=INFO msg="dry run complete" rows=8214
      - commit: Strip the byte order mark from feeds
      - say: "`ParseFeed` now strips the BOM, and the dry run reads all 8,214 rows."
  - user: what would have happened if it had parsed as empty? would we have zeroed all the stock?
    steps:
      - run: rg -n 'len\(rows\)' internal
        out: |
          internal/apply/guard.go:12: if len(rows) < previous/2 { return ErrFeedShrank }
      - say: >-
          No. A feed with fewer than half the rows of the previous one is refused with `ErrFeedShrank`, and
          the old quantities stay.
