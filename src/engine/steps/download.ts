import type { DownloadedFile } from '../../base/downloaded-file.js';
import { extensionOf, safeFileName, sizeInWords } from '../../base/file-names.js';
import { LIMITS } from '../../base/limits.js';
import { originOf } from '../../base/origin.js';
import { quote } from '../../base/text.js';
import { unlessClosed } from '../../browser/cdp.js';
import { type Download, DownloadCapture } from '../../browser/download-capture.js';
import type { Frame } from '../../browser/frame.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { StepOf } from '../../definition/steps.js';
import { render, wholeReference } from '../../definition/template.js';
import { awaitFile, awaitFurtherFile, NotTheFile, shownByScript } from '../await-download.js';
import { checkFile, maskSecrets } from '../check-download.js';
import { clickOn, pointAt } from '../clicking.js';
import type { Execution, Preparation } from '../execution.js';
import { SignedOut, StepFailure } from '../failure.js';
import { offOrigin } from '../frames.js';
import { locateFor } from '../locate-step.js';
import { requireSignedIn } from '../waiting.js';
import { open } from './navigate.js';

type Kept = DownloadedFile & { masked?: true };

/** What sets the download off, and in which frame. */
interface Trigger {
  frame: Frame;
  pull(): Promise<void>;
}

/** A parameter is never an address: it would let a caller fetch anything that the owner may see on the site. */
function collectedAddress({ values, loop, options }: Execution, { target }: StepOf<'download'>): string | undefined {
  if (typeof target !== 'string') return undefined;
  const name = wholeReference(target)?.name;
  const source = /^item(\.|$)/.test(name ?? '') ? loop.item?.split(/[[.]/)[0] : name;
  if (source === undefined || options.inputNames?.includes(source)) return undefined;
  const url = render(target, values);
  return originOf(url) ? url : undefined;
}

async function triggerOf(execution: Execution, step: StepOf<'download'>): Promise<Trigger> {
  const { session, host } = execution;
  const url = collectedAddress(execution, step);
  if (url === undefined) {
    const element = await locateFor(execution, step, step.target, 'click');
    const name = `The ${element.summary}`;
    await pointAt(execution, element, name);
    return { frame: element.frame, pull: () => clickOn(execution, element, name) };
  }
  const origin = originOf(url) ?? url;
  if (!(await host.mayAct(origin))) throw offOrigin(origin);
  const frame = session.tab.main;
  const pull = (): Promise<void> => {
    session.activity.hasActed = true;
    return frame.call('followAddress', url, false);
  };
  return { frame, pull };
}

async function receive(execution: Execution, { frame, pull }: Trigger, inbox: string): Promise<Download[]> {
  const downloadCapture = new DownloadCapture(execution.session, inbox, execution.host.mayAct);
  const shownBefore = shownByScript(execution);
  try {
    await downloadCapture.open();
    await frame.call('divertBlobs');
    await pull();
    const received: Download[] = [];
    let next: Download | undefined = await awaitFile(execution, downloadCapture, frame, shownBefore);
    while (next) {
      await checkFile(next, downloadCapture.answers);
      // A page that starts its download by itself may also do so for the click.
      if (!received.some(({ url }) => url === next?.url)) received.push(next);
      if (received.length > LIMITS.filesAtOnce)
        throw new StepFailure('failed', `More than ${LIMITS.filesAtOnce} files came of it.`);
      next = await awaitFurtherFile(execution, downloadCapture, frame);
    }
    return received;
  } finally {
    await downloadCapture.close();
    // A tab that is still waiting for the site answers nothing.
    void unlessClosed(frame.call('endDiverting'));
  }
}

/** A sign-in page that went into a file was never on show, so the tab has to find out whether the login is gone. */
async function suspectLogin(execution: Execution, { isSignedOut, url }: NotTheFile): Promise<void> {
  if (!execution.host.isSignedOut || isSignedOut === 'no') return;
  if (isSignedOut === 'yes') throw new SignedOut();
  await Promise.allSettled([open(execution, url ?? execution.session.tab.url)]);
  await requireSignedIn(execution);
}

function nameFor({ values, session }: Execution, { save_as }: StepOf<'download'>, { name }: Download): string {
  if (save_as === undefined) return session.redactor.clean(name);
  const extension = extensionOf(safeFileName(name));
  const chosen = render(save_as, values);
  // The end of a value such as "example.com" is no extension, unless the whole name is left to the caller.
  const hasOwn = extensionOf(wholeReference(save_as) ? chosen : save_as) !== '';
  const isComplete = hasOwn || chosen.toLowerCase().endsWith(extension.toLowerCase());
  return session.redactor.clean(isComplete ? chosen : chosen + extension);
}

async function keep(execution: Execution, step: StepOf<'download'>, received: Download): Promise<Kept> {
  const { session, host } = execution;
  const isMasked = await maskSecrets(received.path, session.redactor);
  const file = await host.files.keep(received.path, nameFor(execution, step, received), step.save_as !== undefined);
  return isMasked ? { ...file, masked: true } : file;
}

export const download: Preparation<'download'> = async (execution, step) => {
  const { session, host } = execution;
  const trigger = await triggerOf(execution, step);
  const { tab } = session;
  const { url } = tab;
  const entry = await tab.historyEntry();
  return () =>
    host.files.withInbox(async (inbox) => {
      const received = await receive(execution, trigger, inbox).catch(async (error) => {
        if (error instanceof NotTheFile) await suspectLogin(execution, error);
        throw error;
      });
      // Some sites go to a page that says "Your download will begin shortly".
      const hasLeft = tab.isOpen && tab.url.split('#')[0] !== url.split('#')[0];
      if (hasLeft && entry !== undefined && (await tab.goBackTo(entry))) await waitUntilIdle(session);
      const files: Kept[] = [];
      for (const one of received) files.push(await keep(execution, step, one));
      const [first, ...others] = files as [Kept, ...Kept[]];
      const value = others.length > 0 ? { ...first, others } : first;
      execution.values[step.name] = value;
      execution.collected[step.name] = value;
      const names = files.map(({ name, bytes }) => `${quote(name)}, of ${sizeInWords(bytes)}`).join(', and ');
      const caution = files.some(({ masked }) => masked) ? ' A secret of the login stood in it, and is masked.' : '';
      return `${step.name} is the file ${names}.${caution}`;
    });
};
