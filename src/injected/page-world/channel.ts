/** The two worlds share events. `performance` carries them, as no page listens there and `document.open` keeps its listeners. */
export const QUESTION = 'wbt-timers?';
export const ANSWER = 'wbt-timers';
