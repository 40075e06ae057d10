import { execFileSync } from 'node:child_process';
import { packageFile } from '../../dist/base/installation.js';

/** Runs an app's launcher: `up` with a variant, `state`, `query` or `change` with a database and SQL, `folder` or `down`. */
export function launcher(app) {
  return (...args) => {
    const output = execFileSync(packageFile(`test/apps/launchers/${app}`), args, { encoding: 'utf8' });
    return output && JSON.parse(output);
  };
}
