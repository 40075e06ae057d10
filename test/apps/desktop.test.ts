import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../dist/base/programs.js';
import { collect, definitionOf, navigate, useSite, useWbt } from '../support/fixtures.js';
import { CREDENTIALS, cookieOf, puzzle, startGatehouse } from '../support/gatehouse.js';
import { startLedger } from '../support/ledger.js';
import { page } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const PROGRAMS = ['Xvfb', 'xwininfo', 'xdotool', 'dbus-daemon', 'dbus-send', 'gnome-keyring-daemon'];
const ledger = await useSite(startLedger());
// On a real desktop the server would rightly find the person's own display instead of this one.
const hasOtherDisplay = existsSync('/tmp/.X11-unix') && readdirSync('/tmp/.X11-unix').length > 0;
const canRun = process.env.CI || (PROGRAMS.every((name) => findProgram(name)) && !hasOtherDisplay);

describe.runIf(canRun)('a server that an MCP client starts with a bare environment', () => {
  const wbt = useWbt({ needsFullBrowser: true, env: { WBT_WINDOW: 'teaching', WBT_KEY_STORE: 'auto' } });
  const runtime = join(wbt.folder, 'run');
  const bus = `unix:path=${runtime}/bus`;
  const started = [];
  let display;
  const windows = () => execFileSync('xwininfo', ['-display', display, '-root', '-tree'], { encoding: 'utf8' });
  const xdotool = (...args) => execFileSync('xdotool', args, { env: { ...process.env, DISPLAY: display } });

  beforeAll(async () => {
    mkdirSync(runtime, { mode: 0o700 });
    // This stands in for /run/user/UID, which a test must not touch.
    wbt.env.XDG_RUNTIME_DIR = runtime;
    const env = { PATH: process.env.PATH, HOME: wbt.folder, XDG_RUNTIME_DIR: runtime, DBUS_SESSION_BUS_ADDRESS: bus };
    started.push(spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1400x1100x24']));
    display = `:${String(await once(started[0].stdout, 'data')).trim()}`;
    started.push(spawn('dbus-daemon', ['--session', '--nofork', '--print-address', `--address=${bus}`], { env }));
    await once(started[1].stdout, 'data');
    started.push(spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], { env }));
    started[2].stdin.end('keyring password');
    const listNames = ['--print-reply', '--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.ListNames'];
    await eventually(() =>
      execFileSync('dbus-send', listNames, { env, encoding: 'utf8' }).includes('org.freedesktop.secrets'),
    );
  });

  afterAll(async () => {
    await wbt.stop();
    for (const child of started.reverse()) child.kill();
  });

  test('keeps its key in the keyring, and teaches in a window', async () => {
    const agent = await wbt.agent();
    await agent.client.listTools();
    await wbt.addAccount('ledger', ledger);
    expect((await wbt.json('doctor')).checks).toContainEqual({ name: 'key', ok: true, seen: 'in the OS keyring' });
    expect(existsSync(join(wbt.home, 'vault.key'))).toBe(false);

    await agent.teach('start', {
      name: 'seen',
      description: 'Seen.',
      wbt_type: 'getting_data',
      wbt_automation_mode: 'autonomous',
      url: ledger.url,
      account: 'ledger',
    });
    await eventually(() => windows().includes('Test site'));
    await agent.teach('add_steps', { steps: [collect('heading', 'css=h1')] });
    await agent.teach('publish');
    await eventually(() => !windows().includes('Test site'));
  });

  test('a puzzle is finished in a real window, and the next run needs nobody', async () => {
    // The page tells where on the screen its dot is, as a person would see.
    const seen = `<script>setInterval(() => {
      const { left, top } = dot.getBoundingClientRect();
      document.title = ['Dot', caught, screenX + left + 40, screenY + outerHeight - innerHeight + top + 40].join(' ');
    }, 50)</script>`;
    const wall = page(puzzle("fetch('/solved', { method: 'POST' }).then(() => location.reload())") + seen);
    const gate = await startGatehouse(({ isIn }) => ({
      'GET /home': (request) => {
        if (!isIn(request)) return request.redirect('/login');
        return cookieOf(request, 'pass') ? page('<p>User: Ada</p><a href="/out">Sign out</a>') : wall;
      },
      'POST /solved': ({ reply }) => reply(200, '', { 'set-cookie': 'pass=1' }),
    }));
    onTestFinished(() => gate.close());
    await wbt.operate('account_add', { name: 'guarded', url: gate.url });
    await wbt.operate('secret_set', { account: 'guarded', origin: gate.origin, ...CREDENTIALS });
    const run = await wbt.tryOut(
      definitionOf('guarded', [navigate(gate.url), collect('user', 'User')], { account: 'guarded' }),
    );
    expect(run.request.message).toContain('wbt account login guarded');

    const login = wbt.json('account', 'login', 'guarded');
    for (const caught of [0, 1, 2]) {
      const [, x, y] = await eventually(() => new RegExp(`Dot ${caught} (\\d+) (\\d+)`).exec(windows()));
      xdotool('mousemove', x, y, 'click', '1');
    }
    expect((await login).message).toContain('Signed in');
    const ada = { status: 'succeeded', data: { user: 'Ada' } };
    expect([await (await wbt.agent()).finished(run), await wbt.run('guarded')]).toMatchObject([ada, ada]);
    expect([gate.sent('/solved').length, await wbt.requests()]).toEqual([1, []]);
  });

  test('a chore is shown in a real window, with the pointer and keys of the desktop', async () => {
    const tell = `<script>setInterval(() => {
      const { left, top } = document.querySelector('input').getBoundingClientRect();
      document.title = ['Field', screenX + left + 20 | 0, screenY + outerHeight - innerHeight + top + 9 | 0, innerHeight].join(' ');
    }, 50)</script>`;
    const notes = ledger.serve(
      `<h1>Add note</h1><form method="post"><label>Title <input name="title"></label><button>Save</button></form>${tell}`,
    );
    const teaching = wbt.json('teach', notes.url);
    await eventually(async () => (await wbt.requests()).some(({ demonstration }) => demonstration === 'window'));
    const [, id] = await eventually(() => /(0x\w+) "Field/.exec(windows()));
    // As on a small screen: the page, with the bar at its foot, must shrink with the window.
    xdotool('windowsize', id, '1000', '600');
    const [, x, y] = await eventually(() => /Field (\d+) (\d+) 5\d\d/.exec(windows()));
    xdotool('mousemove', x, y, 'click', '1', 'type', 'Shown\n');
    await eventually(() => notes.sent().length > 0 && windows().includes('Test site'));
    xdotool('key', 'ctrl+w');
    const { draft_id } = await teaching;
    await wbt.operate('wbt_creator', { action: 'publish', draft_id });
    expect((await wbt.run('add_note', { title: 'Run' })).status).toBe('succeeded');
    expect(notes.sent()).toEqual([{ title: 'Shown' }, { title: 'Run' }]);
  });

  test('after a rotation and a restart, the key is read back and the login made in the window works hidden', async () => {
    expect(await wbt.json('secret', 'rotate')).toMatchObject({ key_store: 'keyring', old_keys_left: [] });
    await wbt.stop();
    await (await wbt.agent()).client.listTools();
    const result = await wbt.tryOut(
      definitionOf('hidden', [navigate(ledger.url), collect('heading', 'css=h1')], { account: 'ledger' }),
    );
    expect([result.data, ledger.signIns().length]).toEqual([{ heading: 'Ledger' }, 1]);
  });
});
