import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { freePort } from './ports.js';

const DEBIAN = '/usr/lib/postgresql';
const isRoot = process.getuid?.() === 0;
export const POSTGRES_PASSWORD = 'marked-database-password';

function programs() {
  const find = () =>
    (existsSync(DEBIAN) ? readdirSync(DEBIAN) : [])
      .map((version) => join(DEBIAN, version, 'bin'))
      .find((folder) => existsSync(join(folder, 'initdb')));
  const folder = process.env.POSTGRES_BIN ?? find();
  if (!folder)
    throw new Error('These tests need PostgreSQL: "apt install postgresql", or name its bin folder in POSTGRES_BIN.');
  return folder;
}

export async function query(url, sql, parameters) {
  const client = new pg.Client(url);
  await client.connect();
  return client
    .query(sql, parameters)
    .then(({ rows }) => rows)
    .finally(() => client.end());
}

/** Gives the address of a new, empty database on the same server. */
export function newDatabase(url) {
  const name = `wbt_${randomBytes(6).toString('hex')}`;
  execFileSync(join(programs(), 'psql'), ['-q', '-c', `create database ${name}`, url]);
  return url.replace(/\w+$/, name);
}

/** A PostgreSQL server of the tests' own, on loopback. It refuses to run as root, so root runs it as nobody. */
export async function startPostgres() {
  const bin = programs();
  const folder = mkdtempSync(join(tmpdir(), 'wbt-postgres-'));
  const as = { cwd: folder, ...(isRoot && { uid: 65534, gid: 65534 }) };
  if (isRoot) chownSync(folder, as.uid, as.gid);
  writeFileSync(join(folder, 'password'), POSTGRES_PASSWORD, { mode: 0o644 });
  const setUp = '-D data -U wbt --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync';
  execFileSync(join(bin, 'initdb'), setUp.split(' '), as);
  const port = await freePort();
  const url = `postgres://wbt:${POSTGRES_PASSWORD}@127.0.0.1:${port}/postgres`;
  const options = ['-D', 'data', '-p', String(port), '-h', '127.0.0.1', '-k', folder];
  let child;
  const server = {
    url,
    newDatabase: () => newDatabase(url),
    async start() {
      child = spawn(join(bin, 'postgres'), options, { ...as, stdio: 'ignore' });
      while (!(await query(url, 'select 1').catch(() => undefined))) {
        if (child.exitCode !== null) throw new Error('PostgreSQL did not start.');
        await sleep(50);
      }
    },
    async stop() {
      if (child.exitCode === null) await once(child.kill('SIGINT') && child, 'exit');
    },
    async close() {
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  await server.start();
  return server;
}
