import type { z } from 'zod';
import type { Addresses } from '../access/addresses.js';
import type { Caller } from '../access/caller.js';
import type { Clients } from '../access/clients.js';
import type { ConsoleLogins } from '../access/console-logins.js';
import type { Pairings } from '../access/extension-pairings.js';
import type { TelegramPairing } from '../access/telegram-pairing.js';
import type { Webhook } from '../access/webhook.js';
import type { OwnerLogins } from '../accounts/owner-logins.js';
import type { Assistant } from '../assistant/assistant.js';
import type { ChangeSignal } from '../base/change-signal.js';
import { closed } from '../base/schema.js';
import type { ExtensionConnection } from '../browser/extension/connection.js';
import type { SecretForms } from '../requests/secret-forms.js';
import type { Batches } from '../runs/batches/batches.js';
import type { Dispatcher } from '../runs/dispatcher.js';
import type { FieldWorkflows } from '../runs/field-workflow/workflows.js';
import type { Scheduler } from '../runs/schedules/scheduler.js';
import type { RunServices } from '../runs/services.js';
import type { ExtractionQueue } from '../runs/site-tools/extraction-queue.js';
import type { Planner } from '../runs/site-tools/planner.js';
import type { SiteCalls } from '../runs/site-tools/site-calls.js';
import type { Database } from '../store/database.js';
import type { Right } from '../store/records.js';
import type { Creator } from '../teaching/guided/creator.js';
import type { PracticeShop } from '../teaching/practice/shop.js';
import type { WorkerPool } from '../workers/worker-pool.js';

export interface Services extends RunServices {
  addresses: Addresses;
  /** The owner has changed something: an account, a token, a setting. */
  ownerChanged: ChangeSignal;
  practice: PracticeShop;
  clients: Clients;
  consoleLogins: ConsoleLogins;
  pairings: Pairings;
  extension: ExtensionConnection;
  forms: SecretForms;
  dispatcher: Dispatcher;
  /** Only on a PostgreSQL server. */
  workerPool?: WorkerPool;
  database: Database;
  batches: Batches;
  scheduler: Scheduler;
  creator: Creator;
  workflows: FieldWorkflows;
  siteCalls: SiteCalls;
  extractions: ExtractionQueue;
  planner: Planner;
  assistant: Assistant;
  telegram: TelegramPairing;
  webhook: Webhook;
  ownerLogins: OwnerLogins;
  stopServer(): void;
}

export interface Call {
  services: Services;
  caller: Caller;
  /** Aborts when the caller goes away. It ends a wait, never a run. */
  signal?: AbortSignal;
}

export interface Reply<Body extends object = object> {
  body: Body;
  isError?: boolean;
  /** A JPEG in base64. */
  image?: string;
}

/** `reads` changes nothing; `records` changes only this server; `acts` can change a website. */
export type Effect = 'reads' | 'records' | 'acts';

/** Something that can be asked of the server, through any channel. */
export interface Operation<
  Name extends string = string,
  Input extends z.ZodObject = z.ZodObject,
  Body extends object = object,
> {
  name: Name;
  /** What an agent reads of a tool. The owner's operations have none: their commands have help texts. */
  description?: string;
  input: Input;
  effect: Effect;
  /** It opens a website, although it only reads. */
  reachesSites?: true;
  /** The right that an agent needs. Whatever an agent may call is an MCP tool; `owner` never is. */
  who: Right | 'anyone' | 'owner';
  /** MCP offers it as a resource, and not as a tool. */
  isResource?: true;
  /** The command that offers it, or false where only an agent has a use for it. */
  command: string | false;
  run(call: Call, args: z.output<Input>): Promise<Reply<Body>>;
}

export function operation<const Name extends string, Input extends z.ZodObject, Body extends object>(
  definition: Operation<Name, Input, Body> & { description: string },
): Operation<Name, Input, Body> {
  return definition;
}

type NoInput = ReturnType<typeof closed<Record<never, never>>>;

/** An operation for the owner alone, which no agent is offered. Without `input`, it takes no arguments. */
export function ownerOperation<const Name extends string, Body extends object, Input extends z.ZodObject = NoInput>(
  definition: Omit<Operation<Name, Input, Body>, 'who' | 'input' | 'description'> & { input?: Input },
): Operation<Name, Input, Body> {
  return { ...definition, input: definition.input ?? (closed({}) as Input), who: 'owner' };
}
