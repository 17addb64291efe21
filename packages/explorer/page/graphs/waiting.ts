/** What a graph says while it is slow to come. */
export const FIRST_BUILD =
  "The first graph reads all of your history once, which can take a minute. Later ones are quick.";
