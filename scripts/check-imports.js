import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './checkout.js';
import { objectionTo } from './import-rules.js';

const IMPORT = /^(?:import|export)( type)? (?:[^;'=]* from )?'([^']+)';|\bimport\('([^']+)'\)/gm;

const source = join(root, 'src');
for (const file of readdirSync(source, { recursive: true }).filter((name) => /\.tsx?$/.test(name))) {
  for (const [, type, fixed, dynamic] of readFileSync(join(source, file), 'utf8').matchAll(IMPORT)) {
    const objection = objectionTo(file, fixed ?? dynamic, type !== undefined);
    if (!objection) continue;
    console.error(`src/${file} may not import ${fixed ?? dynamic}: ${objection}. See scripts/import-rules.js.`);
    process.exitCode = 1;
  }
}
