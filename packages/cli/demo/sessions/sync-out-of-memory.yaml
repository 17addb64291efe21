title: Pod dies on the alpine feed
project: stock-sync
provider: codex
start: 2026-07-01T08:35:00Z
turns:
  - user: stock-sync keeps dying with exit code 137 since we added the alpine supplier
    steps:
      - run: kubectl -n prod describe pod -l app=stock-sync
        out: |
          {{kube 20}}
              Last State:  Terminated
                Reason:    OOMKilled
                Exit Code: 137
              Limits:
                memory: 512Mi
          {{kube 14}}
      - read: internal/feed/csv.go
      - think: ReadAll holds the whole feed, and alpine is 1.9 million rows.
      - say: >-
          It is OOMKilled at the 512Mi memory limit. `ParseFeed` calls `ReadAll`, and the alpine feed has
          1.9 million rows, so the whole file sits in memory twice.
  - user: just raise the limit?
    steps:
      - say: >-
          It would need about 2Gi and would grow with the feed. Streaming the rows keeps memory flat and is
          a small change, so I would do that.
  - user: k
    steps:
      - edit: internal/feed/csv.go
        diff: |
          -    records, err := reader.ReadAll()
          -    if err != nil {
          -        return nil, err
          -    }
          -    return toRows(records)
          +    reader.ReuseRecord = true
          +    return streamRows(reader, 500)
      - edit: internal/feed/csv.go
        diff: |
          -([]Row, error)
          +(iter.Seq2[[]Row, error], error)
      - run: make test && /usr/bin/time -v go run ./cmd/sync --supplier alpine --dry-run
        out: |
          {{sync 50}}
          Maximum resident set size (kbytes): 61240
      - commit: Stream feeds in batches
      - say: >-
          Feeds are streamed in batches of 500 rows. Peak memory on the alpine feed is 60 MB, so the limit
          can stay.
