// Preloaded into the processes under test. They live for seconds, so V8's optimising compilers, at work on PGlite above
// all, would take half of their processor time and never pay it back. Only the hottest code is still optimised.
// NODE_OPTIONS does not take these flags.
const { setFlagsFromString } = require('node:v8');

setFlagsFromString('--wasm-tiering-budget=2000000000');
setFlagsFromString('--interrupt-budget=4000000');
