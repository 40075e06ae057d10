import { readFileSync } from 'node:fs';

const bundle = readFileSync(new URL('../../../dist/injected/bundle.js', import.meta.url), 'utf8');
const installed = new WeakSet();

function teach({ purpose, label }) {
  const isRight = (match) => drift.isRight(wbt.control(match.ref));
  const query = { purpose, find: label, isRecord: false, isWrite: purpose === 'submit' };
  let { matches } = wbt.find({ ...query, learns: true });
  if (matches.length > 1 && matches.some(isRight)) {
    query.nth = matches.findIndex(isRight) + 1;
    ({ matches } = wbt.find({ ...query, learns: true }));
  }
  if (matches.length !== 1 || !isRight(matches[0])) return undefined;
  return JSON.stringify({ ...query, learnt: matches[0].description });
}

function replay(query) {
  const finding = wbt.find({ ...query, learns: true, mayHeal: true });
  // A button that waits for the owner's word counts as refused.
  const taken = finding.matches.filter(({ needsConsent }) => !needsConsent);
  return { ...drift.judge(taken.map((match) => wbt.control(match.ref))), finding };
}

export const ours = {
  name: 'WBT',
  async record(page, target) {
    if (!installed.has(page))
      await page.evaluate(`void (globalThis.wbt = (() => { ${bundle}; return injected.api; })())`);
    installed.add(page);
    // What is learnt passes through JSON, as it does on its way to the store.
    const taught = await page.evaluate(teach, target);
    return taught && JSON.parse(taught);
  },
  replay: (page, query) => page.evaluate(replay, query),
};
