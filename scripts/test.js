import { makeReady, run } from './checkout.js';

const [project, ...args] = process.argv.slice(2);
// "npm test -- WORD" finds a file whichever of the two it belongs to.
const picksFiles = project === 'core' && /^[^-]/.test(args[0] ?? '');
const projects = (picksFiles ? ['core', 'features'] : [project]).map((name) => `--project=${name}`);
makeReady();
run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...projects, ...args], { isResult: true });
