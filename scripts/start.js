import { join } from 'node:path';
import { makeReady, root, run } from './checkout.js';

function wbt(...args) {
  run(process.execPath, [join(root, 'dist/wbt.js'), ...args], { isResult: true, cwd: process.env.INIT_CWD });
}

makeReady();
const args = process.argv.slice(2);
if (args.length > 0) {
  wbt(...args);
} else {
  wbt('serve', '--background');
  wbt('setup');
  console.log();
  wbt('open');
}
