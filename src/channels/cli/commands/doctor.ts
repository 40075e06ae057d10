import { type Finding, finding } from '../../../base/doctor-finding.js';
import { VERSION } from '../../../base/installation.js';
import { readSettings } from '../../../base/settings.js';
import { tryBrowser } from '../../../browser/launch.js';
import type { Commands, Context } from '../context.js';
import { columns, EXIT, show } from '../output.js';

async function examine({ home, api }: Context): Promise<Finding[]> {
  const browser = await finding('browser', async () => {
    const { path, version } = await tryBrowser(readSettings(home).browser);
    return `${path}, version ${version}`;
  });
  const port = await finding('port', async () => `the server answers at ${(await api.server()).url}`);
  if (!port.ok)
    return [
      browser,
      port,
      ...['database', 'key'].map((name) => ({ name, ok: false, seen: 'not checked, as the server is not running' })),
    ];
  const { version, findings } = await api.call('diagnose', {});
  const outdated = {
    name: 'version',
    ok: false,
    seen: `the server is ${version} and this command is ${VERSION}; run "wbt stop"`,
  };
  return [browser, port, ...findings, ...(version === VERSION ? [] : [outdated])];
}

export const doctorCommand: Commands = (program, context) => {
  program
    .command('doctor')
    .description('check the browser, the port, the database and the key')
    .action(async () => {
      const checks = await examine(context);
      const ok = checks.every((check) => check.ok);
      show({ ok, checks }, columns(checks.map((check) => [check.ok ? 'ok' : 'FAILED', check.name, check.seen])));
      if (!ok) process.exitCode = EXIT.failure;
    });
};
