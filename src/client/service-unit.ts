import { homedir } from 'node:os';
import { join } from 'node:path';
import { configFolder } from '../base/desktop.js';
import type { Home } from '../base/home.js';
import { ENTRY_FILE } from '../base/installation.js';
import { fingerprint } from '../base/json.js';

/** The text of a home's systemd user service. Others may be able to read it, so it holds no secret. */

/** Those that count before the server can read a file of its own. */
const PLAIN_VARIABLES = ['PATH', 'NODE_EXTRA_CA_CERTS', 'PLAYWRIGHT_BROWSERS_PATH', 'XDG_CACHE_HOME'];

export function unitName({ root }: Home): string {
  const isUsual = root === join(homedir(), '.local', 'share', 'wbt');
  return isUsual ? 'wbt.service' : `wbt-${fingerprint(root).slice(0, 8)}.service`;
}

export function unitPath(home: Home): string {
  return join(configFolder(), 'systemd', 'user', unitName(home));
}

/** Systemd reads JSON's escapes, and takes a single % for a specifier even in quotes. */
function quoted(word: string): string {
  return JSON.stringify(word).replaceAll('%', '%%');
}

export function unitText(home: Home): string {
  const variables = [['WBT_HOME', home.root], ...PLAIN_VARIABLES.map((name) => [name, process.env[name]])];
  const environment = variables.flatMap(([name, value]) => (value ? `Environment=${quoted(`${name}=${value}`)}` : []));
  const entry = quoted(ENTRY_FILE).replaceAll('$', () => '$$');
  return `# Written by "wbt serve --install", and removed by "wbt serve --uninstall".
[Unit]
Description=WBT, the server of web-based tools

[Service]
Type=exec
ExecStart=${quoted(process.execPath)} ${entry} serve --as-service
${environment.join('\n')}
Restart=on-failure
RestartSec=5
# The server ends its browser itself, once the writes under way have ended.
KillMode=mixed
TimeoutStopSec=60

[Install]
WantedBy=default.target
`;
}
