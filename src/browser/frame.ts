import { readFileSync } from 'node:fs';
import { headline } from '../base/errors.js';
import { packageFile } from '../base/installation.js';
import type { PageApi } from '../injected/api.js';
import { GONE } from '../injected/gone.js';
import type { Point } from '../injected/pointer.js';
import type { Ref } from '../injected/references.js';
import { type Cdp, Gone, unlessClosed } from './cdp.js';

export type Bounded = <T>(work: Promise<T>) => Promise<T>;
type Result<Name extends keyof PageApi> = Awaited<ReturnType<PageApi[Name]>>;

const DOCUMENT_LEFT =
  /context|object with given id|navigated or closed|No frame|has been closed|Promise was collected/i;
const ATTEMPTS = 4;

let bundle: string | undefined;

function installation(): string {
  bundle ??= readFileSync(packageFile('dist/injected/bundle.js'), 'utf8');
  return `globalThis.wbt ??= (() => { ${bundle}; return injected.api; })()`;
}

/** One frame of a tab, and the way to our code inside it. */
export class Frame {
  /** The origin of the document that answered the last call. */
  origin = 'null';
  private apiId?: Promise<string>;
  private contextId?: number;

  constructor(
    readonly id: string,
    readonly cdp: Cdp,
    private readonly bounded: Bounded,
    private readonly parent?: Frame,
  ) {}

  async call<Name extends keyof PageApi>(name: Name, ...args: Parameters<PageApi[Name]>): Promise<Result<Name>> {
    const { value } = await this.invoke(name, args, true);
    return (typeof value === 'string' ? JSON.parse(value) : undefined) as Result<Name>;
  }

  async setFiles(ref: Ref, files: string[]): Promise<void> {
    const { objectId } = await this.invoke('control', [ref], false);
    await this.bounded(this.cdp.send('DOM.setFileInputFiles', { objectId, files }));
  }

  /** Does `work`, and gives the file input whose chooser that has asked for. The browser's own dialog stays shut. */
  async catchChooser(work: () => Promise<unknown>): Promise<Ref | undefined> {
    const { cdp, bounded } = this;
    let backendNodeId: number | undefined;
    const hear = (chooser: { backendNodeId?: number }): void => {
      backendNodeId = chooser.backendNodeId;
    };
    cdp.on('Page.fileChooserOpened', hear);
    await bounded(cdp.send('Page.setInterceptFileChooserDialog', { enabled: true }));
    try {
      await work();
    } finally {
      cdp.off('Page.fileChooserOpened', hear);
      await unlessClosed(bounded(cdp.send('Page.setInterceptFileChooserDialog', { enabled: false })));
    }
    return backendNodeId === undefined ? undefined : this.callWithNode('holdFileInput', backendNodeId);
  }

  /** Lets our code into the closed shadow roots of the page's custom elements. */
  async enterClosedRoots(): Promise<void> {
    const { cdp, bounded } = this;
    const { objectId = '' } = await this.invoke('takePossibleHosts', [], false);
    const { result } = await bounded(cdp.send('Runtime.getProperties', { objectId, ownProperties: true }));
    const entered = result.map(async ({ value }) => {
      if (value?.subtype !== 'node') return;
      const { node } = await bounded(cdp.send('DOM.describeNode', { objectId: value.objectId, pierce: true }));
      const root = node.shadowRoots?.find(({ shadowRootType }) => shadowRootType === 'closed');
      if (root) await this.callWithNode('keepClosedRoot', root.backendNodeId);
    });
    await Promise.allSettled(entered);
  }

  /** The next call would find that out by failing. */
  forgetDocument(): void {
    this.apiId = undefined;
  }

  /** Where this frame's corner is in the tab. */
  async offset(): Promise<Point> {
    if (!this.parent) return { x: 0, y: 0 };
    const { backendNodeId } = await this.bounded(this.parent.cdp.send('DOM.getFrameOwner', { frameId: this.id }));
    const { model } = await this.bounded(this.parent.cdp.send('DOM.getBoxModel', { backendNodeId }));
    // A box is measured from the outermost frame of its own process.
    const base = await this.parent.processRoot().offset();
    return { x: base.x + (model.content[0] ?? 0), y: base.y + (model.content[1] ?? 0) };
  }

  private async callWithNode<Name extends 'holdFileInput' | 'keepClosedRoot'>(
    name: Name,
    backendNodeId: number,
  ): Promise<Result<Name>> {
    const { cdp, bounded, contextId } = this;
    const { object } = await bounded(cdp.send('DOM.resolveNode', { backendNodeId, executionContextId: contextId }));
    const functionDeclaration = `function () { return globalThis.wbt.${name}(this); }`;
    const { result } = await bounded(
      cdp.send('Runtime.callFunctionOn', { objectId: object.objectId, functionDeclaration }),
    );
    return result.value;
  }

  private processRoot(): Frame {
    return this.parent?.cdp === this.cdp ? this.parent.processRoot() : this;
  }

  private async install(): Promise<string> {
    const world = await this.cdp.send('Page.createIsolatedWorld', { frameId: this.id, worldName: 'wbt' });
    const { result, exceptionDetails } = await this.cdp.send('Runtime.evaluate', {
      expression: installation(),
      contextId: world.executionContextId,
    });
    if (exceptionDetails || !result.objectId) throw new Error(exceptionDetails?.exception?.description);
    const origin = await this.cdp.send('Runtime.callFunctionOn', {
      objectId: result.objectId,
      functionDeclaration: 'function () { return self.origin; }',
    });
    this.origin = origin.result.value;
    this.contextId = world.executionContextId;
    return result.objectId;
  }

  private async invoke(
    name: string,
    args: unknown[],
    returnByValue: boolean,
  ): Promise<{ value?: unknown; objectId?: string }> {
    for (let attempt = 1; attempt <= ATTEMPTS; attempt += 1) {
      this.apiId ??= this.install();
      try {
        const { result, exceptionDetails } = await this.bounded(
          this.cdp.send('Runtime.callFunctionOn', {
            objectId: await this.bounded(this.apiId),
            // One text crosses the protocol several times as fast as many small objects.
            functionDeclaration: `async function (name, ...args) { return ${returnByValue ? 'JSON.stringify' : ''}(await this[name](...args)); }`,
            arguments: [name, ...args].map((value) => ({ value })),
            awaitPromise: true,
            returnByValue,
          }),
        );
        if (!exceptionDetails) return result;
        const description = exceptionDetails.exception?.description ?? exceptionDetails.text;
        throw description.includes(GONE) ? new Gone() : new Error(`${name} failed in the page: ${description}`);
      } catch (error) {
        this.apiId = undefined;
        if (!DOCUMENT_LEFT.test(headline(error))) throw error;
      }
    }
    throw new Gone();
  }
}
