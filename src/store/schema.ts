import { sql } from 'drizzle-orm';
import { bigserial, boolean, index, integer, pgTable, primaryKey, uniqueIndex } from 'drizzle-orm/pg-core';
import type { Person } from '../decide/person.js';
import type { Written } from '../decide/verdict.js';
import type { Definition } from '../definition/definition.js';
import type { Values } from '../definition/inputs.js';
import type { Learnt } from '../definition/learnt.js';
import type { Patterns } from '../definition/patterns.js';
import type { SignInRecipe } from '../engine/sign-in/recipe.js';
import { json, jsonb, moment, reference, text } from './columns.js';
import type {
  BrowserChoice,
  Checkpoint,
  KeptList,
  Outcome,
  Part,
  PlanStep,
  RecipientName,
  RequestKind,
  RequestStatus,
  RequestSubject,
  Right,
  RunLessons,
  RunStatus,
  TestSubmission,
  WriteRecord,
} from './records.js';

export const meta = pgTable('meta', {
  key: text().primaryKey(),
  value: jsonb().notNull(),
});

export const wbts = pgTable(
  'wbts',
  {
    id: text().primaryKey(),
    name: text().notNull(),
    revision: integer().notNull(),
    needs_repair: text(),
    last_success_at: moment(),
    /** Numbers in the change feed: of its latest change, of its latest publication, and of its pinning. */
    last_change: integer().notNull(),
    publish_change: integer().notNull(),
    pin_change: integer(),
    created_at: moment().notNull().defaultNow(),
    removed_at: moment(),
  },
  (table) => [uniqueIndex('wbts_name').on(table.name).where(sql`removed_at is null`)],
);

export const revisions = pgTable(
  'revisions',
  {
    wbt_id: reference(() => wbts.id),
    number: integer().notNull(),
    definition: jsonb().$type<Definition>().notNull(),
    /** What is known of its elements. Unlike the definition, it changes as runs succeed. */
    learnt: jsonb().$type<Learnt>().notNull().default({}),
    /** What is known of its writes and of its site's requests. */
    patterns: jsonb().$type<Patterns>().notNull().default({}),
    /** Its test submission was skipped, and no run has succeeded since. */
    untested: boolean().notNull().default(false),
    author: text().notNull(),
    created_at: moment().notNull().defaultNow(),
  },
  (table) => [primaryKey({ columns: [table.wbt_id, table.number] })],
);

export const drafts = pgTable('drafts', {
  id: text().primaryKey(),
  client: text().notNull(),
  /** A `workflow` row is no draft: it holds the grants of one client's field workflows on one account. */
  status: text().$type<'open' | 'published' | 'discarded' | 'workflow'>().notNull(),
  state: jsonb().notNull(),
  used_at: moment().notNull().defaultNow(),
});

export const accounts = pgTable('accounts', {
  id: text().primaryKey(),
  name: text().notNull().unique(),
  /** Of the form that takes the password. Its secrets are bound to it. */
  origin: text().notNull(),
  /** All that the owner has confirmed for its sign-in: the site's own, and those of single sign-on. */
  origins: jsonb().$type<string[]>().notNull().default([]),
  browser: text().$type<BrowserChoice>().notNull().default('managed'),
  /** The owner signs in, so no secret is asked for or used. */
  by_hand: boolean().notNull().default(false),
  /** The end of the time step whose TOTP code was last given. */
  totp_used_until: moment(),
  allow_http: boolean().notNull().default(false),
  sign_in: jsonb().$type<SignInRecipe>().notNull(),
  /** Where the sign-in form was last seen, and where signing in led. */
  form_url: text(),
  landing_url: text(),
  /** The site shows its form even to someone who is signed in. */
  form_stays: boolean().notNull().default(false),
  /** What the site said to the stored password. It is not tried again until it changes. */
  refusal: text(),
  /** The passwords and codes that have gone to the site since it last let WBT in, and that it may have counted as wrong. */
  failed_tries: integer().notNull().default(0),
  /** Why the stored password is held back although the site has not refused it. */
  doubt: text(),
  /** In the owner's own Chrome: what the site's pages showed of who was signed in. */
  person: jsonb().$type<Person>(),
  /** As far as was last seen. */
  is_signed_in: boolean().notNull().default(false),
  signed_in_at: moment(),
  created_at: moment().notNull().defaultNow(),
});

export const secrets = pgTable(
  'secrets',
  {
    account_id: reference(() => accounts.id, { onDelete: 'cascade' }),
    name: text().notNull(),
    sealed: text().notNull(),
    updated_at: moment().notNull().defaultNow(),
  },
  (table) => [primaryKey({ columns: [table.account_id, table.name] })],
);

export const allowedOrigins = pgTable('allowed_origins', {
  origin: text().primaryKey(),
  allowed_at: moment().notNull().defaultNow(),
});

export const grants = pgTable(
  'grants',
  {
    draft_id: reference(() => drafts.id, { onDelete: 'cascade' }),
    account_id: reference(() => accounts.id, { onDelete: 'cascade' }),
    origin: text().notNull(),
    /** It came with secrets that an agent passed on, and ends when the owner gives that account a login. */
    is_provisional: boolean().notNull().default(false),
  },
  (table) => [primaryKey({ columns: [table.draft_id, table.account_id, table.origin] })],
);

/** A client may run a WBT as an account that is not that WBT's own. */
export const accountGrants = pgTable(
  'account_grants',
  {
    client: text().notNull(),
    wbt_id: reference(() => wbts.id),
    account: reference(() => accounts.name, { onDelete: 'cascade' }),
  },
  (table) => [primaryKey({ columns: [table.client, table.wbt_id, table.account] })],
);

export const sharedSites = pgTable('shared_sites', {
  origin: text().primaryKey(),
  /** The page that is opened for its tools. */
  url: text().notNull(),
  account: text().references(() => accounts.name, { onDelete: 'cascade' }),
  /** Null for all of them. */
  clients: jsonb().$type<string[]>(),
  /** The tools that need no approval, each with a digest of the definition that the owner saw. */
  always: jsonb().$type<{ tool: string; digest: string }[]>().notNull(),
});

export const clients = pgTable('clients', {
  name: text().primaryKey(),
  token_hash: text().unique(),
  rights: jsonb().$type<Right[]>().notNull(),
  created_at: moment().notNull().defaultNow(),
  /** It came with a restored backup, and the owner has yet to confirm it. */
  is_suspended: boolean().notNull().default(false),
});

/** The browsers that are signed in to the console. */
export const consoleLogins = pgTable('console_logins', {
  id: text().primaryKey(),
  token_hash: text().notNull().unique(),
  label: text().notNull(),
  created_at: moment().notNull().defaultNow(),
  expires_at: moment().notNull(),
  /** It came with a restored backup, and the owner has yet to confirm it. */
  is_suspended: boolean().notNull().default(false),
});

export const requests = pgTable(
  'requests',
  {
    id: text().primaryKey(),
    kind: text().$type<RequestKind>().notNull(),
    status: text().$type<RequestStatus>().notNull(),
    /** Equal for the same question, so that it is asked once. */
    topic: text().notNull(),
    client: text().notNull(),
    message: text().notNull(),
    subject: json().$type<RequestSubject>().notNull(),
    /** A JPEG in base64, of the page that it is about. It is dropped when the request is closed. */
    screenshot: text(),
    note: text(),
    answered_by: text(),
    created_at: moment().notNull().defaultNow(),
    expires_at: moment().notNull(),
    answered_at: moment(),
  },
  (table) => [
    index('requests_topic').on(table.topic),
    index('requests_pending').on(table.expires_at).where(sql`status = 'pending'`),
  ],
);

export const problems = pgTable(
  'problems',
  {
    id: text().primaryKey(),
    text: text().notNull(),
    status: text().$type<'open' | 'resolved'>().notNull(),
    /** A `need` was put in words by whoever opened it. The others came with a run; `runs` has more of them, or notes. */
    kind: text().$type<'need' | 'run' | 'runs'>().notNull().default('run'),
    opened_by: text().notNull(),
    data: jsonb().$type<Values>(),
    solution_summary: text(),
    created_at: moment().notNull().defaultNow(),
    resolved_at: moment(),
  },
  (table) => [
    index('problems_created').on(table.created_at),
    index('problems_status').on(table.status, table.created_at),
    index('problems_stories').on(table.created_at).where(sql`kind <> 'run'`),
  ],
);

export const runs = pgTable(
  'runs',
  {
    id: text().primaryKey(),
    problem_id: reference(() => problems.id),
    wbt_id: text().notNull(),
    wbt: text().notNull(),
    /** Null for a test submission, a field workflow and a call of a site's tool. */
    revision: integer(),
    client: text().notNull(),
    site: text().notNull(),
    /** The account that it was called with, unless that is its WBT's own. */
    account: text(),
    /** Its parameters are `rows`, and each of those is a run of the WBT. */
    is_of_rows: boolean().notNull().default(false),
    idempotency_key: text(),
    dry_run: boolean().notNull().default(false),
    /** As the caller gave them; `parameters` has the defaults and the owner's edits. */
    submitted: jsonb().$type<Record<string, unknown>>().notNull(),
    submitted_hash: text().notNull(),
    parameters: json().$type<Values>().notNull(),
    parameters_hash: text().notNull(),
    status: text().$type<RunStatus>().notNull(),
    written: text().$type<Written>().notNull().default('no'),
    writes: jsonb().$type<WriteRecord[]>().notNull(),
    /** How many records passed the `verify` steps before the first write. */
    records_before: integer(),
    checkpoint: json().$type<Checkpoint>(),
    /** Kept only where a step that runs parts, or the run that it is a part of, needs them. */
    lists: json().$type<KeptList[]>(),
    parent_id: text(),
    part: json().$type<Part>(),
    /** It collects before the owner is asked, and until they approve it neither writes nor tells what it saw. */
    is_unapproved: boolean().notNull().default(false),
    /** Somebody has cancelled it, so it does not go on by itself. */
    was_cancelled: boolean().notNull().default(false),
    /** What settling its doubt will teach its revision. */
    lessons: jsonb().$type<RunLessons>(),
    test_submission: jsonb().$type<TestSubmission>(),
    plan_steps: jsonb().$type<PlanStep[]>(),
    request_id: text().references(() => requests.id),
    /** The worker that has taken it, which alone may record a write; `queue` while it is on offer; else null. */
    holder: text(),
    result: json().$type<Outcome>(),
    created_at: moment().notNull().defaultNow(),
    /** While it waits because its site has asked for that. */
    resumes_at: moment(),
    wrote_at: moment(),
    finished_at: moment(),
  },
  (table) => [
    uniqueIndex('runs_key')
      .on(table.wbt_id, table.idempotency_key, sql`coalesce(account, '')`)
      .where(sql`idempotency_key is not null and (finished_at is null or written <> 'no')`),
    index('runs_submitted').on(table.wbt_id, table.submitted_hash),
    index('runs_parameters').on(table.wbt_id, table.parameters_hash),
    index('runs_wrote').on(table.site, table.wrote_at),
    index('runs_of_wbt').on(table.wbt_id, table.created_at),
    index('runs_created').on(table.created_at),
    index('runs_problem').on(table.problem_id),
    index('runs_parts').on(table.parent_id).where(sql`parent_id is not null`),
    index('runs_half_done').on(table.wbt_id, table.created_at).where(sql`written <> 'no' and status <> 'succeeded'`),
    index('runs_unfinished').on(table.created_at).where(sql`finished_at is null`),
    index('runs_in_doubt').on(table.created_at).where(sql`written = 'maybe' or status = 'unknown'`),
    index('runs_went_wrong')
      .on(table.created_at)
      .where(sql`finished_at is not null and status not in ('succeeded', 'previewed', 'denied', 'cancelled')`),
    index('runs_tests').on(table.wbt_id).where(sql`test_submission is not null`),
    index('runs_of_plans').on(table.site).where(sql`plan_steps is not null`),
    index('runs_previews').on(table.created_at).where(sql`dry_run`),
    index('runs_stopped').on(table.created_at).where(sql`status in ('denied', 'cancelled')`),
  ],
);

export const problemEvents = pgTable(
  'problem_events',
  {
    id: bigserial({ mode: 'number' }).primaryKey(),
    problem_id: reference(() => problems.id),
    run_id: text().references(() => runs.id),
    at: moment().notNull().defaultNow(),
    actor: text().notNull(),
    kind: text()
      .$type<'opened' | 'note' | 'proposal' | 'edit' | 'decision' | 'step' | 'result' | 'resolved'>()
      .notNull(),
    detail: jsonb().$type<Record<string, unknown>>().notNull(),
  },
  (table) => [
    index('problem_events_problem').on(table.problem_id),
    index('problem_events_steps').on(table.at).where(sql`kind = 'step'`),
  ],
);

export const screenshots = pgTable(
  'screenshots',
  {
    run_id: text()
      .primaryKey()
      .references(() => runs.id),
    jpeg_base64: text().notNull(),
    taken_at: moment().notNull().defaultNow(),
  },
  (table) => [index('screenshots_taken').on(table.taken_at)],
);

/** The page that a write led to. The rest of its receipt is in the run's `writes`. */
export const receiptPictures = pgTable(
  'receipt_pictures',
  {
    run_id: reference(() => runs.id),
    step_id: text().notNull(),
    jpeg_base64: text().notNull(),
    taken_at: moment().notNull().defaultNow(),
  },
  (table) => [
    primaryKey({ columns: [table.run_id, table.step_id] }),
    index('receipt_pictures_taken').on(table.taken_at),
  ],
);

export const deliveries = pgTable(
  'deliveries',
  {
    wbt_id: text().notNull(),
    /** The name that the list is collected under. */
    list: text().notNull(),
    digest: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.wbt_id, table.list, table.digest] })],
);

/** Who is told of new requests and finished runs. */
export const recipients = pgTable('recipients', {
  name: text().$type<RecipientName>().primaryKey(),
  /** The paired person's Telegram id, or the webhook's URL. */
  address: text().notNull(),
  /** It came with a restored backup, and the owner has yet to confirm it. */
  is_suspended: boolean().notNull().default(false),
});

/** What a recipient has yet to be told. A row is written in the transaction that makes it true. */
export const notices = pgTable('notices', {
  id: bigserial({ mode: 'number' }).primaryKey(),
  recipient: text()
    .$type<RecipientName>()
    .notNull()
    .references(() => recipients.name, { onDelete: 'cascade' }),
  kind: text().$type<'request' | 'run' | 'firing' | 'schedule'>().notNull(),
  subject_id: text().notNull(),
  /** Of a request that is in the chat: the message that is to change when it is answered. */
  message_id: integer(),
  created_at: moment().notNull().defaultNow(),
});
