title: Make --since fast on big files
project: logslice
provider: claude
start: 2026-10-20T19:30:00Z
turns:
  - user: --since on a 9 GB file takes forever even when I only want the last hour
    steps:
      - read: src/slice.rs
        text: |
          pub fn slice(args: Args) -> Result<impl Iterator<Item = Result<String>>> {
              let reader = open(&args.path)?;
              Ok(in_range(reader.lines(), args.since, args.until))
          }
      - run: hyperfine --runs 2 'target/release/logslice --since 1h samples/huge.log'
        out: |2
            Time (mean ± σ):     38.412 s ±  0.310 s
      - say: >-
          It parses every line from the start of the file. Logs are in time order, so we could bisect on
          byte offsets and begin reading near the right place.
  - user: are they always in order though
    steps:
      - think: Several threads write to one file, so neighbours can be swapped by a little.
      - say: >-
          Nearly. Threads can swap lines by a second or two. I would bisect to one minute before the
          requested time and filter normally from there.
  - user: ok do it
    steps:
      - write: src/seek.rs
        text: |
          pub fn seek_to(file: &mut File, target: Timestamp) -> Result<()> {
              let (mut low, mut high) = (0, file.metadata()?.len());
              while high - low > BLOCK {
                  let middle = low + (high - low) / 2;
                  if first_time_after(file, middle)? < target - SLACK { low = middle } else { high = middle }
              }
              start_of_line(file, low)
          }
      - edit: src/slice.rs
        diff: |
          -    let reader = open(&args.path)?;
          +    let reader = open_at(&args.path, args.since)?;
      - run: cargo build
        out: |
          {{cargo 16}}
          error[E0499]: cannot borrow `*file` as mutable more than once at a time
            --> src/input.rs:19:13
        exit: 101
      - say: >-
          The buffered reader still holds the file when I try to seek. I need to seek first and wrap it
          afterwards.
  - user: go on
    steps:
      - read: src/input.rs
      - edit: src/input.rs
        diff: |
          -    Ok(Box::new(BufReader::new(file)))
          +    Ok(Box::new(BufReader::new(positioned(file, since)?)))
      - run: cargo test && hyperfine 'target/release/logslice --since 1h samples/huge.log'
        out: |
          test result: ok. 37 passed; 0 failed
            Time (mean ± σ):      84.1 ms ±   2.2 ms
      - say: From 38 seconds to 84 ms.
  - user: what about stack traces, those lines have no timestamp
    steps:
      - read: src/seek.rs
      - say: >-
          `first_time_after` skips forward to the next line that has one, and in the output such lines stay
          with the entry above them.
  - user: and pipes?
    steps:
      - say: Standard input and archives cannot seek, so they are read from the start as before.
  - user: commit, no release yet
    steps:
      - commit: Bisect to the start time in plain files
      - say: Committed. The version is unchanged.
