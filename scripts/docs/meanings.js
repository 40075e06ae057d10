// What each key of the format means. Descriptions on the schemas themselves would lengthen every client's tool list.
// `npm run docs` fails when a key has no meaning here, or a meaning has no key.

export const PARTS = {
  Definition: {
    format: 'The version of this format',
    name: "The tool's name. It may not start with `wbt_`.",
    description: 'What agents choose it by',
    wbt_type: '`getting_data` has no writes',
    wbt_automation_mode: "`supervised`: each run of an agent needs the owner's approval",
    account: 'The [account](accounts.md) that it signs in as',
    origins: 'Origins that it may act on besides those of its `navigate` steps and its account',
    inputs: 'Its parameters',
    pages: 'A `navigate` comes before any step that needs a page',
    verify: 'Steps that [read the write back](writes.md#reading-back)',
  },
  Page: {
    name: 'Clients see it, with the names of its fields',
    description: 'Clients see it too',
    steps: 'The steps that reach the page and act on it',
  },
  Input: {
    name: 'Steps use it as `{{name}}`',
    type: '`file` is a path, and `rows` a list of records. [Parameters are converted](definitions.md#parameters).',
    description: 'For the agent that fills it in',
    options: 'What a `choice` or `choices` may be',
    only_hints: 'The `options` are what the site has offered, and it decides at run time. Teaching sets it.',
    required: 'True unless there is a default',
    identity: 'It names one record exactly, and must not be empty',
    secret: 'Its value is stored encrypted and never shown. Teaching sets it for a password box.',
    example: 'What teaching tests with',
    default: 'Used when the parameter is left out',
    inputs: 'Of `rows`: what each record has',
  },
  Target: {
    find: 'The name. With `row`, it may be a column heading, or be left out.',
    within: "A section's heading",
    role: 'An ARIA role, such as `button`, `link` or `checkbox`',
    nth: 'Which of several matches. With no `find`, which of the fields or buttons: `{ "role": "textbox", "nth": 2 }`.',
    row: 'The one table row or list item with a cell or part that is exactly this text',
    column: "The heading of the column that `row`'s text must stand in",
  },
  Condition: {
    text: 'The page says this',
    target: 'This is on the page',
    value: 'A `{{name}}`. Without `equals`, it holds unless that is empty or false.',
    equals: 'What `value` is compared with',
  },
  Expectation: {
    text: 'Words that the page newly contains',
    url: 'A part of the address that follows',
  },
  Column: {
    find: 'Its heading',
    name: 'Its key in the data; by default the heading',
    as: 'The type of its cells; by default `text`',
  },
  Step: {
    id: 'Steps with no id get `s1`, `s2`…',
    description: 'What it is for',
    optional: 'It is skipped when its target is not there',
    dialog: 'The answer to a dialog that it opens. One that was not taught is dismissed, and stops the run.',
    when: 'It runs only if this holds',
    unless: 'It is skipped if this holds',
    writes:
      '`true` for a step that saves by itself. `false` says that what it sends saves nothing, and lets it post a form. Any other step [is watched](writes.md#every-step-is-watched).',
  },
};

/** Under `do` stands what the step does. */
export const STEPS = {
  navigate: { do: 'Opens an address.', url: 'http or https' },
  click: {
    do: 'Clicks. It follows a pop-up that it opens, and returns when that closes.',
    target: 'What to click',
    button: 'By default `left`',
    count: '2 is a double click',
  },
  hover: { do: 'Rests the pointer on an element.', target: 'The element' },
  drag: { do: 'Drags one element to another.', target: 'What to drag', to: 'Where to drop it' },
  press: {
    do: 'Presses a key.',
    key: '`Enter`, `Tab`, `Control+s` and so on',
    target: 'Where; by default the element with the focus',
  },
  wait: {
    do: 'Waits for exactly one of these. It is seldom needed: every step waits for what it needs.',
    target: 'An element to appear',
    text: 'Words to appear',
    seconds: 'A time to pass',
  },
  fill: {
    do: 'Fills in [a field](fields.md), and reads it back.',
    target: 'The field',
    value: '`checked` and `unchecked` are values for a checkbox',
    field_type: 'Detected when absent',
    recipe: 'The [gestures](fields.md#recipes) that fill a field which WBT had to be shown',
  },
  submit: {
    do: 'Makes a write, and [judges it](writes.md#how-a-write-is-judged). It needs `target` or `key`.',
    target: 'The button',
    key: 'The key that sends the form',
    expect: 'What shows that it was saved',
  },
  collect: {
    do: 'Reads a value, a list or a table; see [Collecting](collecting.md).',
    name: 'Its key in the data',
    target:
      "A value's label, or a list's caption, heading or column heading. With `pattern` or `markdown`, by default the page.",
    as: 'By default `text`',
    pattern: 'An RE2 expression. Its one group, or else its match, is the value.',
    columns: 'Picks, renames and types up to 100. `{ "amount": "Amount due" }` is a short form.',
    next: 'The control that shows more, if it is not found by itself; `false` for the first page alone',
    limit: 'The most rows to return',
    only_new: 'A key column, or `true` for a `list`. Rows whose key an earlier run returned are left out.',
    date_order: 'For dates that could be read in two ways',
  },
  download: {
    do: 'Clicks, and keeps [the file](downloads.md) that comes.',
    name: 'Its key in the data',
    target: 'The link or button',
    save_as: "A file name in the owner's download folder, which is never overwritten",
  },
  check: {
    do: 'Stops the run unless the element is there and shows what is given. Dates and numbers compare by value.',
    target: 'The element, or the label of a value',
    equals: 'All that it shows',
    contains: 'A part of that',
  },
  call: {
    do: "Calls one of [the page's own tools](webmcp.md#the-call-step). It is a write unless the site marks the tool read-only.",
    tool: "The tool's name",
    input: 'Its input',
    name: 'The key of its answer in the data',
  },
  use: {
    do: 'Runs [another WBT](chores.md#one-tool-using-another).',
    wbt: 'Its name',
    input: 'Its parameters',
    name: 'The key of its data in the data',
  },
  stop: {
    do: 'Ends the run, or the row of a loop that writes, as `succeeded`; for use with `when`.',
    message: "The run's message",
  },
  each: {
    do: 'Repeats steps for each element of [an input](definitions.md#lines) or of [a collected list](collecting.md#opening-every-row). They [may write](chores.md#a-write-for-each-row).',
    of: 'The list, as `{{name}}`',
    add: 'The button that makes a blank line in the form',
    once_by: 'What tells a row from all others, such as `{{item.link}}`. That row is written at most once, ever.',
    at_most: 'The most rows to write; by default 100',
    steps: 'They use the element as `{{item}}`',
  },
  if: {
    do: '[Chooses](chores.md#if) by its `when` or `unless`.',
    steps: 'They run if the condition holds',
    otherwise: 'They run if it does not',
  },
};
