import { startPostgres } from './postgres.js';

/** With this, every home that `useWbt` makes has a database of its own on one PostgreSQL server. */
export default async function setup({ provide }) {
  const postgres = await startPostgres();
  provide('postgres', postgres.url);
  return () => postgres.close();
}
