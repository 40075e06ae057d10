const MEGABYTE = 1024 * 1024;

export const LIMITS = {
  definitionBytes: MEGABYTE,
  steps: 500,
  nestedLoops: 3,
  /** Of `each` and `if` together. */
  nestedSteps: 6,
  /** Of an `each` that writes, unless its `at_most` says otherwise, and the most that it can say. */
  rowsToWrite: 100,
  mostRowsToWrite: 1000,
  rows: 100_000,
  /** Of a file with the rows of a batch. */
  batchBytes: 100 * MEGABYTE,
  columns: 1000,
  parameterBytes: MEGABYTE,
  /** Of what a site's own tool returns. */
  answerBytes: 5 * MEGABYTE,
  fileBytes: 200 * MEGABYTE,
  /** That one click may download. */
  filesAtOnce: 50,
  /** In base64 this stays under the 10 MB at which MCP clients drop a stdio connection. */
  resourceBytes: 7 * MEGABYTE,
  waitingRuns: 10_000,
  requestBodyBytes: 4 * MEGABYTE,
  resultCharacters: 20_000,
  /** MCP clients give up after 60 s; a call answers with an id well before that. */
  callMs: 40_000,
} as const;

export const REQUEST_TOO_LARGE = 'A request may be at most 4 MB; a definition and parameters at most 1 MB.';
