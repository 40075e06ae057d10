import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { packageFile } from '../../dist/base/installation.js';
import { isAlive } from '../../dist/base/processes.js';
import { collect, definitionOf, navigate, useSite, useWbt } from '../support/fixtures.js';
import { startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const site = await useSite(startSite());
const total = definitionOf('total', [navigate(site.serve('<p>Total: 12</p>').url), collect('total', 'Total')]);

describe('the first start', () => {
  const wbt = useWbt({ isFresh: true });

  test('clients that start in the same instant get their handshake and the tools before any server, and then share one', async () => {
    mkdirSync(wbt.home, { mode: 0o700 });
    const holding = `import { takeLock } from ${JSON.stringify(packageFile('dist/store/lock.js'))};
      console.log(takeLock(${JSON.stringify(join(wbt.home, 'server.lock'))})); process.stdin.resume();`;
    const holder = spawn(process.execPath, ['--input-type=module', '-e', holding]);
    expect(String(await once(holder.stdout, 'data')).trim()).toBe('true');

    const agents = await Promise.all([wbt.agent(), wbt.agent(), wbt.agent()]);
    const { tools } = await agents[0].client.listTools();
    expect(existsSync(join(wbt.home, 'database'))).toBe(false);
    holder.kill('SIGKILL');
    await Promise.all(agents.map((agent) => agent.call('wbt_list')));
    expect((await agents[1].client.listTools()).tools).toEqual(tools);

    const { problem_id } = await agents[0].call('wbt_problem', { action: 'open', text: 'Shared' });
    expect(await agents[2].call('wbt_problem', { action: 'get', problem_id })).toMatchObject({ text: 'Shared' });
    expect(readFileSync(join(wbt.home, 'server.log'), 'utf8').match(/The server is ready/g)).toHaveLength(1);
  });

  test("its files are the user's alone", () => {
    const modeOf = (name) => statSync(join(wbt.home, name)).mode & 0o777;
    expect(['database', 'server.json', 'server.log'].map(modeOf)).toEqual([0o700, 0o600, 0o600]);
  });
});

describe('the one server', () => {
  const wbt = useWbt({ needsFullBrowser: true });

  test('a second "serve" names the first, and opens nothing', async () => {
    const first = await wbt.json('serve', '--background');
    expect(await wbt.json('serve')).toMatchObject({ url: first.url, pid: first.pid, already_running: true });
  });

  test('after kill -9 its browser ends, what it had acknowledged is there, and a connected client goes on', async () => {
    const agent = await wbt.agent();
    await wbt.tryOut(total);
    const browsers = wbt.browserPids();
    expect(browsers).toHaveLength(1);
    await wbt.crash();
    await eventually(() => !browsers.some(isAlive));
    expect(await agent.call('total')).toMatchObject({ status: 'succeeded', data: { total: '12' } });
  });

  test('stop leaves neither server nor browser', async () => {
    const processes = [wbt.server.pid, ...wbt.browserPids()];
    expect(await wbt.json('stop')).toMatchObject({ stopped: true });
    expect(processes.filter(isAlive)).toEqual([]);
    expect(await wbt.json('stop')).toEqual({ stopped: false });
  });

  test('a port that is taken is named, with the mend', async () => {
    const { code, stderr } = await wbt.cli(['list'], { env: { WBT_PORT: String(site.port) } });
    expect({ code, stderr }).toEqual({
      code: 1,
      stderr: expect.stringMatching(/in use by another program.*wbt config set port/s),
    });
  });
});

describe('promise 1: the server listens on loopback, and every route checks Host, Origin and a credential', () => {
  const wbt = useWbt();
  const ROUTES = [
    ['POST', '/mcp'],
    ['GET', '/mcp'],
    ['GET', '/api/health'],
    ['GET', '/api/tools'],
    ['GET', '/api/directory'],
    ['GET', '/api/changes'],
    ['POST', '/api/operations/wbt_list'],
    ['GET', '/api/updates'],
    ['GET', '/elsewhere'],
    ['OPTIONS', '/mcp'],
  ];

  function statusOf(method, path, headers) {
    return new Promise((resolve, reject) => {
      request(new URL(path, wbt.server.url), { method, headers }, (response) => resolve(response.destroy().statusCode))
        .on('error', reject)
        .end();
    });
  }

  test('it is bound to 127.0.0.1 alone', async () => {
    const { url } = await wbt.json('serve', '--background');
    const port = Number(new URL(url).port).toString(16).toUpperCase().padStart(4, '0');
    const sockets = ['tcp', 'tcp6'].flatMap((table) => readFileSync(`/proc/net/${table}`, 'utf8').split('\n'));
    const listening = sockets
      .map((line) => line.trim().split(/\s+/))
      .filter(([, local, , state]) => state === '0A' && local.endsWith(`:${port}`));
    expect(listening.map(([, local]) => local)).toEqual([`0100007F:${port}`]);
  });

  test.each(ROUTES)('%s %s', async (method, path) => {
    const { url, credentials } = wbt.server;
    const { port } = new URL(url);
    const authorization = `Bearer ${credentials.owner}`;
    expect(await statusOf(method, path, {})).toBe(401);
    expect(await statusOf(method, path, { authorization: 'Bearer wbt_guess' })).toBe(401);
    expect(await statusOf(method, path, { connection: 'upgrade', upgrade: 'websocket' })).toBe(401);
    for (const host of [`site.example:${port}`, `127.0.0.1.site.example:${port}`, '127.0.0.1:1']) {
      expect(await statusOf(method, path, { authorization, host })).toBe(403);
    }
    for (const origin of [site.origin, `https://127.0.0.1:${port}`, 'null']) {
      expect(await statusOf(method, path, { authorization, origin })).toBe(403);
    }
    expect([401, 403]).not.toContain(await statusOf(method, path, { authorization, origin: url }));
  });

  test('a revoked token stops working at once', async () => {
    const { token } = await wbt.json('token', 'create', 'laptop');
    const status = () => statusOf('GET', '/api/tools', { authorization: `Bearer ${token}` });
    expect(await status()).toBe(200);
    await wbt.json('token', 'revoke', 'laptop');
    expect(await status()).toBe(401);
  });
});
