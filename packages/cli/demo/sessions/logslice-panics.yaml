title: Two panics from bug reports
project: logslice
provider: copilot
start: 2026-09-29T21:00:00Z
turns:
  - user: "first report: `logslice big.log | head` prints a panic at the end"
    steps:
      - run: cargo run -q -- samples/big.log | head -n 1
        out: |
          2026-09-01T00:00:00Z INFO started
          thread 'main' panicked: failed printing to stdout: Broken pipe (os error 32)
      - read: src/main.rs
        text: |
          fn main() -> Result<()> {
              for line in slice(Args::parse())? {
                  println!("{}", shorten(&line?, width()));
              }
              Ok(())
          }
      - edit: src/main.rs
        diff: |
          -        println!("{}", shorten(&line?, width()));
          +        match writeln!(stdout(), "{}", shorten(&line?, width())) {
          +            Err(e) if e.kind() == ErrorKind::BrokenPipe => return Ok(()),
          +            other => other?,
          +        }
      - say: >-
          `println!` panics when the reader closes the pipe. We now treat that as a normal end and exit 0.
  - user: "second: byte index 80 is not a char boundary"
    steps:
      - read: src/format.rs
        text: |
          pub fn shorten(line: &str, width: usize) -> &str {
              &line[..width.min(line.len())]
          }
      - think: Slicing by bytes lands inside a multi-byte character.
      - edit: src/format.rs
        diff: |
          -    &line[..width.min(line.len())]
          +    line.char_indices().nth(width).map_or(line, |(end, _)| &line[..end])
      - run: cargo test
        out: |
          {{cargo 20}}
          test result: ok. 35 passed; 0 failed
      - say: >-
          `shorten` cut long lines by bytes, which panics in the middle of an accented letter or an emoji.
          It now counts characters.
  - user: release as a patch
    steps:
      - edit: Cargo.toml
        diff: |
          -version = "0.3.0"
          +version = "0.3.1"
      - commit: Fix two panics and release 0.3.1
      - run: cargo publish && git tag v0.3.1 && git push --tags
        out: |
          {{cargo 12}}
             Published logslice v0.3.1
      - say: logslice 0.3.1 is out with both fixes.
