import type { z } from 'zod';
import { listAccountGrants, revokeAccountGrants } from './account-grants.js';
import { addAccount, listAccounts, loginAccount, removeAccount } from './accounts.js';
import { ASSISTANT_OPERATIONS } from './ask.js';
import { backup } from './backup.js';
import { BATCH_OPERATIONS } from './batches.js';
import { exportWbt, get, list, listRevisions, pin, remove, revert, setMode } from './catalog.js';
import { createToken, listTokens, revokeToken, setRights } from './clients.js';
import { CONSOLE_OPERATIONS } from './console.js';
import { extractToSchema } from './extract.js';
import { putFile, runFile } from './files.js';
import { inbox } from './inbox.js';
import { manage } from './manage.js';
import { outline } from './outline.js';
import { approvalTrial, runGoOn, runStart } from './owner-runs.js';
import { listProblems, problem } from './problems.js';
import { answer, listRequests } from './requests.js';
import { RECORD_OPERATIONS } from './run-records.js';
import { executor, runCancel, runStatus, settle } from './runs.js';
import { SCHEDULE_OPERATIONS } from './schedules.js';
import { SECRET_OPERATIONS } from './secrets.js';
import { SERVER_OPERATIONS } from './server.js';
import { SHARE_OPERATIONS } from './shares.js';
import { SITE_TOOL_OPERATIONS } from './site-tools.js';
import { TEACHING_OPERATIONS } from './teaching.js';
import { TELEGRAM_OPERATIONS } from './telegram.js';
import { WEBHOOK_OPERATIONS } from './webhook.js';
import { WORKER_OPERATIONS } from './workers.js';
import { fieldWorkflow } from './workflow.js';

/** Everything that can be asked of the server. The channels add nothing of their own. */
export const OPERATIONS = [
  ...TEACHING_OPERATIONS,
  executor,
  list,
  get,
  runStatus,
  runCancel,
  listRequests,
  answer,
  problem,
  manage,
  fieldWorkflow,
  ...SITE_TOOL_OPERATIONS,
  extractToSchema,
  ...SHARE_OPERATIONS,
  exportWbt,
  pin,
  listRevisions,
  revert,
  remove,
  setMode,
  outline,
  runStart,
  runGoOn,
  approvalTrial,
  ...RECORD_OPERATIONS,
  runFile,
  putFile,
  listProblems,
  settle,
  inbox,
  ...BATCH_OPERATIONS,
  ...SCHEDULE_OPERATIONS,
  backup,
  ...WORKER_OPERATIONS,
  addAccount,
  loginAccount,
  listAccounts,
  removeAccount,
  listAccountGrants,
  revokeAccountGrants,
  ...SECRET_OPERATIONS,
  createToken,
  listTokens,
  setRights,
  revokeToken,
  ...ASSISTANT_OPERATIONS,
  ...TELEGRAM_OPERATIONS,
  ...WEBHOOK_OPERATIONS,
  ...CONSOLE_OPERATIONS,
  ...SERVER_OPERATIONS,
] as const;

type Known = (typeof OPERATIONS)[number];
export type OperationName = Known['name'];
type Named<Name extends OperationName> = Extract<Known, { name: Name }>;
export type ArgumentsOf<Name extends OperationName> = z.input<Named<Name>['input']>;
export type BodyOf<Name extends OperationName> = Awaited<ReturnType<Named<Name>['run']>>['body'];
