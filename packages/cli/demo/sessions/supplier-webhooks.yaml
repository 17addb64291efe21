title: Get stock changes from north sooner
project: stock-sync
provider: claude
start: 2026-09-09T10:10:00Z
turns:
  - user: >-
      We oversold a lamp because north's stock is only polled every 15 minutes. Can we get changes sooner?
    steps:
      - fetch: https://developer.north.example.com/events
        out: |
          Stock events are posted to a URL of your choice within seconds, signed with HMAC-SHA256. Failed deliveries are sent again, up to a retry limit of 2, one minute apart.
      - read: internal/schedule/schedule.go
        text: |
          var Intervals = map[string]time.Duration{
              "north":  15 * time.Minute,
              "harbor": time.Hour,
              "alpine": 6 * time.Hour,
          }
      - say: >-
          North offers webhooks that arrive within seconds. I recommend switching north from polling to
          webhooks; the other two suppliers only publish files.
  - user: go
    steps:
      - write: internal/webhook/handler.go
        text: |
          func Handle(w http.ResponseWriter, r *http.Request) {
              body, _ := io.ReadAll(r.Body)
              if !VerifySignature(body, r.Header.Get("X-North-Signature")) {
                  http.Error(w, "bad signature", http.StatusUnauthorized)
                  return
              }
              apply.Event(body)
          }
      - run: make test
        out: |
          --- FAIL: TestVerifySignature (0.00s)
              handler_test.go:31: signature mismatch for the documented sample
        exit: 2
      - think: Their sample is base64, and I assumed hex.
      - write: internal/webhook/signature.go
        text: |
          func VerifySignature(body []byte, header string) bool {
              given, err := base64.StdEncoding.DecodeString(header)
              return err == nil && hmac.Equal(given, sign(body))
          }
      - run: make test
        out: |
          ok  example.com/acme/stock-sync/internal/webhook  1.204s
      - say: >-
          The handler is in. The signature check failed at first because north sends it as base64 rather
          than hex.
  - user: turn off the polling for them then
    steps:
      - edit: internal/schedule/schedule.go
        diff: |
          -    "north":  15 * time.Minute,
               "harbor": time.Hour,
      - commit: Take north's stock from webhooks
      - say: >-
          We decided to use webhooks instead of polling for north, because stock then updates in seconds.
