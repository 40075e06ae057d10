import { basename } from 'node:path';
import { quoteAll } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { Gone } from '../../browser/cdp.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { Exchange } from '../../browser/traffic.js';
import { isReading } from '../../decide/request-parts.js';
import type { Reading } from '../../decide/same-value.js';
import { StepFailure } from '../failure.js';
import { pageText, survey } from '../frames.js';
import type { PageContext } from '../page-context.js';
import { waitFor } from '../waiting.js';
import { asList } from './options.js';
import { confirm, type OpenField, unfit, type Widget } from './widget.js';

async function awaitUploads(context: PageContext, field: OpenField): Promise<void> {
  const { session } = context;
  const uploads = (): Exchange[] =>
    session.stepTraffic.filter(({ method, isBeacon }) => !isReading(method) && !isBeacon);
  await waitUntilIdle(session);
  if (field.state.hasStandIn)
    await session.changed.until(session.deadline(WAITS.uploadStart), uploads, (sent) => sent.length > 0);
  const sent = await session.changed.until(session.deadline(session.rules.replyMs), uploads, (all) =>
    all.every(({ done }) => done),
  );
  if (sent.some(({ done }) => !done)) throw new StepFailure('failed', 'The upload did not end in time.');
  await waitUntilIdle(session);
  const refused = sent.find(({ status, failure }) => failure !== undefined || (status ?? 0) >= 400);
  if (refused && sent.at(-1) === refused)
    throw unfit(field, `The site did not take the upload (${refused.failure ?? `HTTP ${refused.status}`}).`);
}

function pageTextWith(context: PageContext, names: readonly string[]): Promise<string> {
  const wasSent = context.session.stepTraffic.length > 0;
  const listsAll = (text: string): boolean => names.every((name) => text.includes(name));
  const look = async (): Promise<string> => {
    const boxes = await survey(context, (frame) => frame.call('boxTexts'));
    return [await pageText(context), ...boxes.flatMap(({ answer }) => answer)].join(' ');
  };
  return waitFor(context, look, listsAll, wasSent ? WAITS.uploadStart : 0);
}

export const file: Widget = async (context, field, value) => {
  const paths: string[] = [];
  for (const given of asList(value)) {
    const allowed = await context.host.uploadPath(given);
    if ('problem' in allowed) throw unfit(field, allowed.problem);
    paths.push(allowed.path);
  }
  const names = paths.map((path) => basename(path));
  await field.frame.setFiles(field.ref, paths);
  const [uploading] = await Promise.allSettled([awaitUploads(context, field)]);
  const { startedAt } = context.session.activity;
  if (context.watch.stopped.some(({ request }) => request.startedAt >= startedAt)) {
    context.notes.asides.push('The upload was held back.');
    return { value: names };
  }
  if (uploading.status === 'rejected') throw uploading.reason;
  // A page that uploads at once empties its input, and lists the file instead.
  const text = await pageTextWith(context, names);
  const isListed = (reading: Reading): boolean => String(reading) === '' && names.every((name) => text.includes(name));
  const isRight = (reading: Reading): boolean => String(reading) === String(names) || isListed(reading);
  // Some make a new input for the next file. Looking for that one would upload the file a second time.
  await confirm(context, field, names, isRight).catch((error) => {
    if (!(error instanceof Gone)) throw error;
    if (!isListed('')) throw unfit(field, `The page does not show ${quoteAll(names)} after the upload.`);
  });
  return { value: names };
};
