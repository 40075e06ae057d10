// npm run bench -- NAME [arguments of that benchmark]
import { BENCHMARKS } from '../test/suites.js';
import { makeReady, run, runVitest } from './checkout.js';

const [name, ...args] = process.argv.slice(2);
if (!Object.hasOwn(BENCHMARKS, name)) {
  const fault = name === undefined ? 'Name a benchmark' : `There is no benchmark "${name}"`;
  console.error(`${fault}. The names are: ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(2);
}
makeReady();
const { program } = BENCHMARKS[name];
if (program) run(process.execPath, [program, ...args], { isResult: true });
else runVitest([`bench-${name}`], args);
