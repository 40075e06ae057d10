// Runs the scenarios of the MCP conformance suite that need none of its own fixtures: npm test -- conformance
// The suite needs Node 24. It is installed into the temporary folder, and is no dependency of WBT.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { makeReady, root, run } from './checkout.js';

const [SUITE, VERSION] = ['@modelcontextprotocol/conformance', '0.1.16'];
const SCENARIOS = [
  'server-initialize',
  'ping',
  'logging-set-level',
  'tools-list',
  'resources-list',
  'prompts-list',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
];

function installSuite() {
  const folder = join(tmpdir(), `wbt-conformance-${VERSION}-${userInfo().username}`);
  const suite = join(folder, 'node_modules', SUITE);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  if (!existsSync(suite)) run('npm', ['install', ...flags, `${SUITE}@${VERSION}`], { cwd: folder });
  const { bin } = JSON.parse(readFileSync(join(suite, 'package.json'), 'utf8'));
  return join(suite, Object.values(bin)[0]);
}

/** The suite cannot send a token. This adds one, and names WBT's port where a Host or an Origin names its own. */
async function startRelay(url, token) {
  const { port } = new URL(url);
  const relay = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    for (const name of ['host', 'origin'].filter((each) => each in headers))
      headers[name] = headers[name].replace(`:${relay.address().port}`, `:${port}`);
    const passed = request({ host: '127.0.0.1', port, path: '/mcp', method: incoming.method, headers }, (reply) => {
      outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.pipe(outgoing);
    });
    incoming.pipe(passed).on('error', () => outgoing.destroy());
    outgoing.on('close', () => passed.destroy());
  });
  await once(relay.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${relay.address().port}/mcp`;
}

if (Number.parseInt(process.versions.node, 10) < 24) {
  console.error(`The conformance suite needs Node 24, and this is ${process.versions.node}.`);
  process.exit(1);
}
makeReady();
const suite = installSuite();
const folder = mkdtempSync(join(tmpdir(), 'wbt-conformance-run-'));
const own = { WBT_HOME: join(folder, 'home'), WBT_PORT: '0', WBT_KEY_STORE: 'file', WBT_DATABASE_URL: '' };
const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: folder, env: { ...process.env, ...own } });
const wbt = async (...args) => JSON.parse((await node(join(root, 'dist/wbt.js'), ...args, '--json')).stdout);

try {
  const { url } = await wbt('serve', '--background');
  const address = await startRelay(url, (await wbt('token', 'create', 'conformance')).token);
  for (const scenario of SCENARIOS) {
    const { code, stdout, stderr } = await node(suite, 'server', '--url', address, '--scenario', scenario).catch(
      (failure) => failure,
    );
    console.log(`${scenario}: ${code === undefined ? /^Passed.*/m.exec(stdout)?.[0] : `failed\n${stdout}${stderr}`}`);
    if (code !== undefined) process.exitCode = 1;
  }
} finally {
  await wbt('stop');
  rmSync(folder, { recursive: true, force: true });
}
