import { parseArgs } from 'node:util';
import { SETS } from './apps.js';
import { launchBrowser } from './browser.js';
import { drawCase } from './cases.js';
import { css } from './finders/css.js';
import { role } from './finders/role.js';
import { xpath } from './finders/xpath.js';
import { caseInWords, misses, report } from './report.js';
import { openStages } from './stage.js';
import { tryCase } from './trial.js';

const USAGE = 'Usage: [SEED=1] npm run bench -- drift [tuning|held-out|all] [--cases N] [--ours] [--misses] [--case N]';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cases: { type: 'string', default: '1250' },
    case: { type: 'string' },
    ours: { type: 'boolean' },
    misses: { type: 'boolean' },
  },
});
const [chosen = 'all'] = positionals;
const setNames = Object.keys(SETS).filter((name) => chosen === 'all' || chosen === name);
if (setNames.length === 0 || ![flags.cases, flags.case ?? '1'].every((number) => /^[1-9]\d*$/.test(number))) {
  console.error(USAGE);
  process.exit(2);
}
const seed = process.env.SEED ?? '1';
const baselines = flags.ours ? [] : [css, xpath, role];

async function openSet(browser, { apps }) {
  const stagesByApp = [];
  for (const app of apps) stagesByApp.push(await openStages(browser, app));
  return stagesByApp;
}

async function runSet(browser, name) {
  const set = SETS[name];
  const stagesByApp = await openSet(browser, set);
  const stages = stagesByApp.flat();
  const cases = Array.from({ length: Number(flags.cases) }, (_, index) =>
    drawCase(seed, set.firstCase + index, stagesByApp),
  );
  const results = [];
  for (const stage of stages) {
    for (const drawn of cases.filter((drawn) => drawn.stage === stage)) results.push(await tryCase(drawn, baselines));
    await stage.page.close();
  }
  const tried = results.filter(Boolean);
  console.log(`## ${name}: ${set.apps.join(', ')} (seed ${seed})\n\n${report(tried, stages, baselines)}\n`);
  const skipped = cases.length - tried.length;
  if (skipped > 0)
    console.log(`${skipped} more cases were skipped: their page has no such target that can be taught.\n`);
  if (flags.misses) console.log(`${misses(tried)}\n`);
}

async function showCase(browser, number) {
  const set = Object.values(SETS).findLast(({ firstCase }) => firstCase <= number);
  const drawn = drawCase(seed, number, await openSet(browser, set));
  const result = await tryCase(drawn, baselines);
  if (!result)
    return console.log(`Case ${number} is skipped: ${drawn.stage.name} has no such target that can be taught.`);
  const { html: before, ...recorded } = result.lessons;
  const after = await drawn.stage.page.evaluate(() => drift.targetHtml());
  console.log(`${caseInWords(result)}\n\nBefore: ${before}\n\nAfter: ${after}\n`);
  console.log(JSON.stringify({ recorded, replayed: result.verdicts }, undefined, 2));
}

const browser = await launchBrowser();
try {
  if (flags.case) await showCase(browser, Number(flags.case));
  else for (const name of setNames) await runSet(browser, name);
} finally {
  await browser.close();
}
