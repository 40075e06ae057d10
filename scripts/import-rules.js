// What each folder of src/ may import. Biome finds circles between files.
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';

/** A folder imports only from those that stand before it. */
const LAYERS = {
  words: ['base', 'definition'],
  judgement: ['decide'],
  hands: ['injected', 'browser', 'engine'],
  memory: ['store', 'vault', 'backup'],
  work: ['catalog', 'access', 'requests', 'accounts', 'runs', 'teaching', 'assistant', 'workers'],
  doors: ['operations', 'client', 'channels', 'server', 'wbt.ts', 'ui'],
};

/** The only folder that may use each of these libraries. */
const LIBRARIES = {
  'playwright-core': 'browser/',
  'drizzle-orm': 'store/',
  '@electric-sql/pglite': 'store/',
  pg: 'store/',
  'graphile-worker': 'store/',
  ai: 'base/model/',
};

/** These are bundled for a browser, which has no Node. */
const WITHOUT_NODE = ['decide/', 'injected/', 'vault/sealing/', 'ui/'];

const ORDER = Object.values(LAYERS).flat();

function objectionToLibrary(file, name) {
  if (isBuiltin(name)) return WITHOUT_NODE.some((folder) => file.startsWith(folder)) ? 'it has no Node' : undefined;
  const library = Object.keys(LIBRARIES).find((known) => `${name}/`.startsWith(`${known}/`));
  return library && !file.startsWith(LIBRARIES[library]) ? `only ${LIBRARIES[library]} uses ${library}` : undefined;
}

/** Why `file`, a path inside src/, may not import `specifier`. Undefined if it may. */
export function objectionTo(file, specifier, isTypeOnly = false) {
  if (!specifier.startsWith('.')) return objectionToLibrary(file, specifier);
  const imported = posix.join(posix.dirname(file), specifier);
  const [folder, subfolder] = file.split('/');
  const [importedFolder, importedSubfolder] = imported.split('/');
  if (!ORDER.includes(folder)) return `${folder}/ is in no layer`;
  if (ORDER.indexOf(importedFolder) > ORDER.indexOf(folder)) return `${importedFolder}/ comes after ${folder}/`;
  if (folder === 'channels' && importedFolder === folder && importedSubfolder !== subfolder)
    return 'channels never import each other';
  if (folder === 'ui' && !isTypeOnly && !WITHOUT_NODE.some((shared) => imported.startsWith(shared)))
    return 'ui/ takes only types from the server';
  return undefined;
}
