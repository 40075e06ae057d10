import { PGlite } from '@electric-sql/pglite';

/** A program of its own: making a database takes some 500 MB, which a process never gives back. */

const [folder] = process.argv.slice(2);
process.once('disconnect', () => process.exit(1));
await (await PGlite.create(folder)).close();
process.exit(0);
