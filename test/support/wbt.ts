import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, cpSync, existsSync, mkdirSync, mkdtempSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { homeAt } from '../../dist/base/home.js';
import { ENTRY_FILE } from '../../dist/base/installation.js';
import { isAlive } from '../../dist/base/processes.js';
import { runningServer } from '../../dist/client/autostart.js';
import { ServerClient } from '../../dist/client/server-client.js';
import { query } from './postgres.js';

/** Polls for a condition that no event announces, less and less often: each look costs processor time. */
export async function eventually(condition, what = String(condition)) {
  for (let attempt = 0; attempt < 450; attempt += 1) {
    const value = await condition();
    if (value) return value;
    await sleep(Math.min(20 + attempt * 10, 200));
  }
  throw new Error(`Never came true: ${what}`);
}

/** The value of NODE_OPTIONS that loads a file of this folder first. */
export const preloading = (name) => `--require ${JSON.stringify(fileURLToPath(new URL(name, import.meta.url)))}`;

/** These variables, and those that make a process of Node cheap to start. */
export function startingQuickly(env = {}) {
  const options = [preloading('short-lived.cjs'), '--max-semi-space-size=32', env.NODE_OPTIONS ?? ''];
  // Node parses the extra certificates at every start, and no test needs them.
  return { ...env, NODE_OPTIONS: options.join(' '), NODE_EXTRA_CA_CERTS: '' };
}

export async function runProgram(command, args, { input, ...options } = {}) {
  const child = spawn(command, args, options);
  child.stdin.on('error', () => undefined).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { code, stdout, stderr };
}

/** A real MCP client, with the results unwrapped. */
export class Agent {
  constructor(client, wbt) {
    this.client = client;
    this.wbt = wbt;
  }

  async call(name, args = {}) {
    const result = await this.client.callTool({ name, arguments: args });
    return { ...result.structuredContent, isError: result.isError ?? false };
  }

  /** A creator call in the draft that this agent last used. */
  async create(action, args = {}) {
    const draft_id = ['start', 'edit', 'guide'].includes(action) ? undefined : this.draftId;
    const reply = await this.call('wbt_creator', { action, draft_id, ...args });
    this.draftId = reply.draft_id ?? this.draftId;
    return reply;
  }

  /** As `create`, with an owner who approves what is asked. It throws unless the call goes through. */
  async teach(action, args = {}) {
    let reply = await this.create(action, args);
    while (reply.request && reply.request.kind !== 'secret') {
      await this.wbt.approve(reply.request);
      reply = await this.create(action, args);
    }
    while (reply.running) reply = await this.create('status');
    if (!reply.ok) throw new Error(`${action} failed: ${JSON.stringify(reply, null, 1)}`);
    return reply;
  }

  async finished(run) {
    let result = run;
    while (['queued', 'running', 'waiting'].includes(result.status)) {
      result = await this.call('wbt_run_status', { run_id: run.run_id, wait_seconds: 30 });
    }
    return result;
  }
}

/** The built product, in a home of its own, used from outside as its users would. */
export class Wbt {
  clients = [];
  workers = [];

  /** `template` is a database folder to start from; without one, the first start makes it. `postgres` is an address in its place. */
  constructor(scratch, { template, postgres, settings = {}, env = {} } = {}) {
    this.folder = mkdtempSync(join(scratch, 'wbt-'));
    this.home = join(this.folder, 'home');
    this.env = {
      WBT_HOME: this.home,
      WBT_PORT: '0',
      WBT_WINDOW: 'never',
      WBT_KEY_STORE: 'file',
      WBT_NOTIFICATIONS: 'off',
      ...(postgres && { WBT_DATABASE_URL: postgres }),
      ...env,
    };
    if (process.env.WBT_BROWSER) this.env.WBT_BROWSER ??= process.env.WBT_BROWSER;
    if (!template && !postgres) return;
    if (postgres) mkdirSync(this.home, { mode: 0o700 });
    else cpSync(template, join(this.home, 'database'), { recursive: true });
    this.useSettings(settings);
  }

  /** In place of all earlier ones. A running server reads them afresh. */
  useSettings(settings) {
    writeFileSync(join(this.home, 'settings.json'), JSON.stringify({ step_seconds: 2, ...settings }));
  }

  get server() {
    return JSON.parse(readFileSync(join(this.home, 'server.json'), 'utf8'));
  }

  get stdio() {
    return { command: process.execPath, args: [ENTRY_FILE, 'mcp'], env: this.env };
  }

  cli(args, { env, ...options } = {}) {
    return runProgram(process.execPath, [ENTRY_FILE, ...args], {
      cwd: this.folder,
      env: { ...process.env, ...this.env, ...env },
      ...options,
    });
  }

  /** Runs a command with --json. It throws if the command could not be carried out. */
  async json(...args) {
    const { stdout, stderr } = await this.cli([...args, '--json']);
    const value = JSON.parse(stdout);
    if (value?.error) throw new Error(`wbt ${args.join(' ')}: ${stdout}${stderr}`);
    return value;
  }

  file(name, content) {
    const path = join(this.folder, name);
    writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
    return path;
  }

  /** The running server. If there is none, this starts one as a command would, but without the command's own process. */
  start() {
    this.starting ??= runningServer(homeAt(this.home))
      .then((server) => server ?? this.spawnServer())
      .finally(() => {
        this.starting = undefined;
      });
    return this.starting;
  }

  spawnServer() {
    const home = homeAt(this.home);
    mkdirSync(this.home, { recursive: true, mode: 0o700 });
    const log = openSync(home.log, 'a', 0o600);
    const child = spawn(process.execPath, [ENTRY_FILE, 'serve'], {
      cwd: this.home,
      env: { ...process.env, ...this.env },
      stdio: ['ignore', 'ignore', log],
      detached: true,
    });
    child.unref();
    closeSync(log);
    return eventually(() => {
      if (child.exitCode) throw new Error(`The server did not start:\n${readFileSync(home.log, 'utf8')}`);
      return runningServer(home);
    });
  }

  /** The operation that a command would call. Use `cli` or `json` only where the command is what is tested. */
  operate(name, args = {}) {
    const client = Object.assign(new ServerClient(homeAt(this.home), 'owner'), { server: () => this.start() });
    return client.call(name, args);
  }

  import(definition) {
    return this.operate('import', { definition });
  }

  configure(name, value) {
    return this.operate('config_set', { name, value });
  }

  async requests() {
    return (await this.operate('wbt_requests')).requests;
  }

  approve(request, parameters) {
    return this.operate('wbt_answer', { request_id: request.id, decision: 'approve', parameters });
  }

  reject(request, note) {
    return this.operate('wbt_answer', { request_id: request.id, decision: 'reject', note });
  }

  /** Publishes a definition and runs it as the owner. */
  async tryOut(definition, parameters = {}, rest = {}) {
    await this.import(definition);
    return this.run(definition.name, parameters, rest);
  }

  /** Runs a WBT as the owner, under a new key, and follows it to its end. */
  async run(name, parameters = {}, rest = {}) {
    let result = await this.operate('wbt_executor', { wbt: name, parameters, idempotency_key: randomUUID(), ...rest });
    while (['queued', 'running'].includes(result.status)) {
      result = await this.operate('wbt_run_status', { run_id: result.run_id, wait_seconds: 30 });
    }
    return result;
  }

  async setSecrets(account, secrets) {
    const { origin } = await this.operate('secret_destination', { account });
    await this.operate('secret_set', { account, origin, ...secrets });
  }

  async addAccount(name, { url, username, password, totp_secret }) {
    await this.operate('account_add', { name, url });
    await this.setSecrets(name, { username, password, ...(totp_secret && { totp: totp_secret }) });
  }

  async connect(transport, options) {
    const client = new Client({ name: 'test', version: '1' }, options);
    this.clients.push(client);
    await client.connect(transport);
    return new Agent(client, this);
  }

  agent(options) {
    return this.connect(new StdioClientTransport(this.stdio), options);
  }

  async httpAgent(name, rights, options) {
    const { token } = await this.operate('token_create', { name, rights });
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    return this.connect(new StreamableHTTPClientTransport(new URL('/mcp', this.server.url), { requestInit }), options);
  }

  /** Stops the server, and gives its database to `use`. */
  async withDatabase(use) {
    await this.stop();
    const url = this.env.WBT_DATABASE_URL;
    if (url) return use((sql, parameters) => query(url, sql, parameters));
    const { PGlite } = await import('@electric-sql/pglite');
    const database = await PGlite.create(join(this.home, 'database'));
    try {
      return await use(async (sql, parameters) => (await database.query(sql, parameters)).rows);
    } finally {
      await database.close();
    }
  }

  /** A worker with a home of its own, as on another machine. It resolves once the server knows of it. */
  async startWorker(...flags) {
    const key = join(this.folder, 'workers.key');
    if (!existsSync(key)) await this.operate('worker_key', { path: key });
    const home = mkdtempSync(join(this.folder, 'worker-'));
    const child = spawn(process.execPath, [ENTRY_FILE, 'worker', '--key-file', key, '--json', ...flags], {
      env: { ...process.env, ...this.env, WBT_HOME: home },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const ended = once(child, 'exit');
    const worker = {
      home,
      pid: child.pid,
      runIds: () =>
        [...readFileSync(join(home, 'worker.log'), 'utf8').matchAll(/"run":"(\w+)".*has ended/g)].map(([, id]) => id),
      signal: (name) => child.kill(name),
      stop: (name = 'SIGTERM') => ['SIGCONT', name].map((signal) => child.kill(signal)) && ended,
    };
    this.workers.push(worker);
    const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), ended]);
    if (!String(line).includes('"pid"')) throw new Error(`The worker did not start: ${line}`);
    await this.operate('workers', {});
    return Object.assign(worker, JSON.parse(line));
  }

  /** The process ids of the server's own children, which is the browser. */
  browserPids() {
    const { pid } = this.server;
    return readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);
  }

  async crash() {
    const { pid } = this.server;
    process.kill(pid, 'SIGKILL');
    await eventually(() => !isAlive(pid));
  }

  async stop() {
    const server = await runningServer(homeAt(this.home));
    if (!server) return;
    await this.operate('stop');
    await eventually(() => !isAlive(server.pid));
  }

  closeClients() {
    return Promise.allSettled(this.clients.splice(0).map((client) => client.close()));
  }

  async close() {
    await this.closeClients();
    await Promise.all(this.workers.map((worker) => worker.stop()));
    await this.stop();
  }
}
