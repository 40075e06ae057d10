import { WbtError } from '../../base/errors.js';
import { fingerprint } from '../../base/json.js';
import { quote } from '../../base/text.js';
import type { Values } from '../../definition/inputs.js';
import type { Run } from '../../store/runs.js';
import { type Proposal, requireSmall } from '../admission.js';

/** Stands in the record where a WBT's id would. */
export const SITE_CALL = 'wbt_call_site_tool';

/** What a run of a site's tool has as its parameters. */
export interface SiteCall {
  site: string;
  tool: string;
  input: Record<string, unknown>;
}

export interface SiteCallRequest extends SiteCall {
  key?: string;
  problemId?: string;
  /** The run in which the same tool wrote for the plan that this call repairs. */
  follows?: string;
}

const PASSWORD_KEY = /"[^"]*(?:password|passwd|passphrase)[^"]*":"/i;

export function hashOfCall({ site, tool, input }: SiteCall): string {
  return fingerprint({ site, tool, input });
}

export function callOf({ parameters, submitted }: Run): SiteCall & Pick<SiteCallRequest, 'follows'> {
  return { ...(parameters as unknown as SiteCall), follows: submitted.follows as string | undefined };
}

export function proposalOf(client: string, request: SiteCallRequest): Proposal {
  const { site, tool, input, key, problemId, follows } = request;
  requireSmall(input);
  if (PASSWORD_KEY.test(JSON.stringify(input))) {
    const next = 'The owner signs in with an account ("wbt account add"), and shares the site with that.';
    throw new WbtError('forbidden', "A password is never passed to a site's tool: the input stays on record.", next);
  }
  // Each client has a page of its own, so another's read that is under way says nothing about this one's.
  const mayResend = (run: Run): boolean => run.client === client || run.status === 'waiting' || run.written !== 'no';
  const parameters = { site, tool, input } as Values;
  return {
    wbtId: SITE_CALL,
    key,
    hash: hashOfCall(request),
    mayResend: key === undefined ? mayResend : undefined,
    run: { wbt: tool, client, site, submitted: { ...parameters, follows }, parameters },
    problem: { id: problemId, text: `Call ${quote(tool)} on ${site}.` },
  };
}
