/** How long WBT waits for a page, in milliseconds. The owner's `step_seconds` and `reply_seconds` come on top. */

/** For each kind of work that an act can set off: the longest that is waited for. */
export interface Horizon {
  timer: number;
  /** From the sending of a socket's frame. One that is not answered by then wants no answer. */
  frame: number;
  transition: number;
  /** A request that stays open for longer is taken for a long poll. */
  request: number;
  /** A script of the page's own site, without which a form that the server drew may not work. */
  script: number;
}

export const HORIZONS = {
  /** Inside a widget, which goes on to wait for what it needs. */
  glance: { timer: 30, frame: 30, transition: 0, request: 5000, script: 2000 },
  /** Between the acts of one step. */
  act: { timer: 250, frame: 250, transition: 0, request: 5000, script: 2000 },
  /** For suggestions, after typing in a box that is not known to offer any. */
  typing: { timer: 1000, frame: 1000, transition: 0, request: 5000, script: 2000 },
  /** Between two steps. */
  step: { timer: 3000, frame: 4000, transition: 3000, request: 10_000, script: 15_000 },
} satisfies Record<string, Horizon>;

export const WAITS = {
  /** A page has finished drawing once it has not changed for this long, or has kept changing for `restless`. */
  quiet: 30,
  restless: 400,
  /** One slow image or advertisement must not hold up a page, and nor must another site's script. */
  load: 3000,
  /** A request that a page makes as it loads. */
  loadRequest: 5000,
  /** The timers that a page sets as it loads are no answer to anything. */
  loadTimer: 30,
  /** For the page's queued tasks and idle callbacks, and for a timer that is overdue. */
  busy: 200,
  /** A timer that renews itself is an animation for this long, and then a clock or a poll. */
  animation: 1000,
  /** An element that slides for longer is clicked as it moves. */
  movement: 1500,
  /** The least that a covered or disabled element is given. */
  uncovering: 1000,
  /** A person presses Save this soon after typing, so no form can need a longer timer to take up a value. */
  beforeSaving: 1000,
  /** The time to undo, after which a page sends what it has called sent. */
  undo: 30_000,
  /** A navigation or pop-up that was announced can come to nothing, as a `mailto:` link does. */
  announced: 2000,
  /** Frames and shadow roots change unseen, so a page that seems unchanged is looked at again. */
  lookAgain: 100,

  /** A person is waiting while a list is read in teaching. */
  taughtList: 15_000,
  /** For looking through a list for one row and its twins. */
  rowSearch: 90_000,

  /** The recorder reports what a gesture led to once the page has been at rest for a while. */
  recorderRest: 300,

  // The rest are counted only while the page is idle.

  /** For the target itself, before another name is taken for it. */
  beforeHealing: 2000,
  optionalTarget: 1500,
  /** For an icon under the pointer to say what it is. */
  tooltip: 750,
  /** A condition is usually false. */
  condition: 300,
  /** A page often draws a label first and fetches its value after. */
  emptyValue: 500,
  /** A single-page app can report a failure a moment after it has replaced its form. */
  lateFailure: 1200,
  /** Some puzzles pass a browser by themselves. */
  puzzle: 3000,
  /** A page that offers no way to sign out may be a pause between two steps of a sign-in. */
  signInPause: 1200,
  /** For Chrome or a password manager to fill in a sign-in form. */
  autofill: 1500,
  /** Many code forms send themselves a moment after the last character. */
  selfSending: 400,
  /** A script may build its file for a while, with no sign of it. */
  download: 4000,
  /** For one more file, after the page's timers. */
  nextFile: 150,

  /** For a list's first rows, for more after a scroll, for more of one that has grown before, and after their reply. */
  emptyList: 1500,
  scrolledList: 1000,
  growingList: 3000,
  answeredList: 700,
  /** For a row that is looked for again, and for the page's reaction to what was done in it. */
  row: 2000,

  /** For a field to show its value, and for a list to fill up that depends on another field. */
  field: 1000,
  sliderKey: 300,
  /** For a calendar or a time picker to open. */
  picker: 1500,
  /** A page that uploads at once may first draw a preview. */
  uploadStart: 600,
  /** A dropdown's search waits for a pause in the typing before it asks the server. */
  optionSearch: 2000,
  optionsOpening: 700,
  /** For a list or a calendar to close. */
  closing: 500,
  /** A long list may draw, or grow, only after a pause in the scrolling. */
  optionsDrawing: 1000,
};
