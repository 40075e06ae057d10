import { setTimeout as sleep } from 'node:timers/promises';
import { drizzle, type NodePgDatabase } from 'drizzle-orm/node-postgres';
import pg from 'pg';
import { ChangeSignal } from '../base/change-signal.js';
import { withoutPassword } from '../base/database-url.js';
import { Deadline } from '../base/deadline.js';
import { headline, systemCode, WbtError } from '../base/errors.js';

const OLDEST_VERSION = 150_000;
/** "wbt" as a number. */
const SERVER_LOCK = 0x776274;
const CONNECT_MS = 10_000;
const RECONNECT_MS = 1000;
/** PostgreSQL needs a moment to notice that the last server's connection has closed. */
const LOCK_MS = 3000;
/** After a break in the network, PostgreSQL notices only when the keep-alives below have run out. */
const RELOCK_MS = 60_000;

const SESSION = `set synchronous_commit = on; set default_transaction_isolation = 'read committed'; set datestyle = iso;
  set tcp_keepalives_idle = 15; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 3;`;
/** A worker that stalls inside a transaction must not keep its rows locked. */
const WORKER_SESSION = `${SESSION} set idle_in_transaction_session_timeout = '5s';`;

function unreachable(place: string, error: unknown): WbtError {
  const cause = (headline(error) || systemCode(error))?.replace(/\.$/, '');
  const next =
    'See that PostgreSQL runs and has that database, and that WBT_DATABASE_URL or ~/.pgpass has its password.';
  return new WbtError('database_unavailable', `The database ${place} could not be opened: ${cause}.`, next);
}

/** A PostgreSQL server, as one process uses it: one connection for queries, and one that listens and holds the lock. */
export class Postgres {
  readonly db: NodePgDatabase;
  readonly place: string;
  /** Emits when another server has taken the database, while this one was cut off. */
  readonly displaced = new ChangeSignal();
  private readonly pool: pg.Pool;
  private readonly hearers = new Map<string, (text: string) => void>();
  private line?: pg.Client;
  private isClosed = false;

  private constructor(
    private readonly url: string,
    private readonly role: 'server' | 'worker',
  ) {
    this.place = withoutPassword(url);
    // With one connection it behaves as PGlite does: a query waits for this process's open transaction.
    this.pool = this.newPool(1);
    this.db = drizzle(this.pool);
  }

  static async open(url: string, role: 'server' | 'worker'): Promise<Postgres> {
    const postgres = new Postgres(url, role);
    try {
      await postgres.openLine(LOCK_MS);
      return postgres;
    } catch (error) {
      await postgres.close();
      throw error instanceof WbtError ? error : unreachable(postgres.place, error);
    }
  }

  /** A broken connection fails the query that uses it, and the next query gets a new one. */
  newPool(max: number): pg.Pool {
    const pool = new pg.Pool({
      ...this.options,
      max,
      idleTimeoutMillis: 0,
      onConnect: (client) => client.query(this.role === 'worker' ? WORKER_SESSION : SESSION),
    });
    return pool.on('error', () => undefined).on('connect', (client) => client.on('error', () => undefined));
  }

  /** Notifications are lost while the connection is broken, so a listener must also poll. Returns a function that stops it. */
  async listen(channel: string, hear: (text: string) => void): Promise<() => Promise<void>> {
    this.hearers.set(channel, hear);
    await this.line?.query(`listen ${pg.escapeIdentifier(channel)}`);
    return async () => {
      this.hearers.delete(channel);
      await this.line?.query(`unlisten ${pg.escapeIdentifier(channel)}`);
    };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await new Deadline(CONNECT_MS).attempt(Promise.allSettled([this.pool.end(), this.line?.end()]));
  }

  private get options(): pg.ClientConfig {
    const application_name = `wbt ${this.role}`;
    return { connectionString: this.url, application_name, keepAlive: true, keepAliveInitialDelayMillis: 15_000 };
  }

  private async openLine(lockMs: number): Promise<void> {
    const line = new pg.Client({ ...this.options, connectionTimeoutMillis: CONNECT_MS });
    line.on('error', () => undefined);
    line.on('notification', ({ channel, payload = '' }) => this.hearers.get(channel)?.(payload));
    try {
      await line.connect();
      await line.query(SESSION);
      await this.requireFit(line);
      if (this.role === 'server') await this.takeLock(line, new Deadline(lockMs));
      for (const channel of this.hearers.keys()) await line.query(`listen ${pg.escapeIdentifier(channel)}`);
    } catch (error) {
      await line.end();
      throw error;
    }
    this.line = line;
    line.once('end', () => this.reopenLine());
  }

  private async requireFit(line: pg.Client): Promise<void> {
    const { rows } = await line.query(
      "select current_setting('server_version_num')::int as version, current_setting('server_encoding') as encoding",
    );
    const [{ version, encoding }] = rows;
    const refusal = (fault: string, next: string): WbtError =>
      new WbtError('database_unavailable', `The database ${this.place} ${fault}.`, next);
    if (version < OLDEST_VERSION)
      throw refusal(`is PostgreSQL ${Math.floor(version / 10_000)}`, 'WBT needs 15 or later.');
    if (encoding !== 'UTF8') throw refusal(`is in ${encoding}`, 'Make one with "createdb -E UTF8 -T template0 NAME".');
  }

  /** A server keeps the catalog and the order of writes in its memory, so a database has one at a time. */
  private async takeLock(line: pg.Client, deadline: Deadline): Promise<void> {
    while (!(await line.query('select pg_try_advisory_lock($1) as taken', [SERVER_LOCK])).rows[0].taken) {
      if (deadline.expired) {
        const next = 'Stop that one first. To lend it the browser of this machine, run "wbt worker".';
        throw new WbtError('conflict', `Another WBT server uses the database ${this.place}.`, next);
      }
      await sleep(100);
    }
  }

  private async reopenLine(): Promise<void> {
    this.line = undefined;
    while (!this.isClosed) {
      try {
        return await this.openLine(RELOCK_MS);
      } catch (error) {
        if (error instanceof WbtError && error.code === 'conflict') return this.displaced.emit();
        await sleep(RECONNECT_MS, undefined, { ref: false });
      }
    }
  }
}
