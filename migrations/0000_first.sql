CREATE TABLE "batch_rows" (
	"batch_id" text NOT NULL,
	"number" integer NOT NULL,
	"idempotency_key" text NOT NULL,
	"parameters" json NOT NULL,
	"run_id" text,
	"repeated" boolean DEFAULT false NOT NULL,
	CONSTRAINT "batch_rows_batch_id_number_pk" PRIMARY KEY("batch_id","number")
);
--> statement-breakpoint
CREATE TABLE "batches" (
	"id" text PRIMARY KEY NOT NULL,
	"wbt_id" text NOT NULL,
	"wbt" text NOT NULL,
	"revision" integer NOT NULL,
	"file" text NOT NULL,
	"folder" text,
	"digest" text NOT NULL,
	"dry_run" boolean NOT NULL,
	"again" boolean NOT NULL,
	"total" integer NOT NULL,
	"status" text NOT NULL,
	"reason" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"finished_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "row_rounds" (
	"wbt_id" text NOT NULL,
	"row_key" text NOT NULL,
	"round" integer NOT NULL,
	"is_open" boolean NOT NULL,
	CONSTRAINT "row_rounds_wbt_id_row_key_pk" PRIMARY KEY("wbt_id","row_key")
);
--> statement-breakpoint
CREATE TABLE "firings" (
	"id" text PRIMARY KEY NOT NULL,
	"schedule_id" text NOT NULL,
	"due_at" timestamp with time zone NOT NULL,
	"fate" text NOT NULL,
	"count" integer DEFAULT 1 NOT NULL,
	"run_id" text,
	"news" text
);
--> statement-breakpoint
CREATE TABLE "schedules" (
	"id" text PRIMARY KEY NOT NULL,
	"wbt_id" text NOT NULL,
	"cron" text NOT NULL,
	"time_zone" text NOT NULL,
	"parameters" json NOT NULL,
	"if_missed" text NOT NULL,
	"notify" text NOT NULL,
	"paused" boolean DEFAULT false NOT NULL,
	"problem" text,
	"active_since" timestamp with time zone NOT NULL,
	"decided_until" timestamp with time zone NOT NULL,
	"data_digest" text,
	"created_by" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"removed_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "accounts" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"origin" text NOT NULL,
	"origins" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"browser" text DEFAULT 'managed' NOT NULL,
	"by_hand" boolean DEFAULT false NOT NULL,
	"totp_used_until" timestamp with time zone,
	"allow_http" boolean DEFAULT false NOT NULL,
	"sign_in" jsonb NOT NULL,
	"form_url" text,
	"landing_url" text,
	"form_stays" boolean DEFAULT false NOT NULL,
	"refusal" text,
	"is_signed_in" boolean DEFAULT false NOT NULL,
	"signed_in_at" timestamp with time zone,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "accounts_name_unique" UNIQUE("name")
);
--> statement-breakpoint
CREATE TABLE "allowed_origins" (
	"origin" text PRIMARY KEY NOT NULL,
	"allowed_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "clients" (
	"name" text PRIMARY KEY NOT NULL,
	"token_hash" text,
	"rights" jsonb NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "clients_token_hash_unique" UNIQUE("token_hash")
);
--> statement-breakpoint
CREATE TABLE "console_logins" (
	"id" text PRIMARY KEY NOT NULL,
	"token_hash" text NOT NULL,
	"label" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	CONSTRAINT "console_logins_token_hash_unique" UNIQUE("token_hash")
);
--> statement-breakpoint
CREATE TABLE "deliveries" (
	"wbt_id" text NOT NULL,
	"list" text NOT NULL,
	"digest" text NOT NULL,
	CONSTRAINT "deliveries_wbt_id_list_digest_pk" PRIMARY KEY("wbt_id","list","digest")
);
--> statement-breakpoint
CREATE TABLE "drafts" (
	"id" text PRIMARY KEY NOT NULL,
	"client" text NOT NULL,
	"status" text NOT NULL,
	"state" jsonb NOT NULL,
	"used_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "grants" (
	"draft_id" text NOT NULL,
	"account_id" text NOT NULL,
	"origin" text NOT NULL,
	"is_provisional" boolean DEFAULT false NOT NULL,
	CONSTRAINT "grants_draft_id_account_id_origin_pk" PRIMARY KEY("draft_id","account_id","origin")
);
--> statement-breakpoint
CREATE TABLE "meta" (
	"key" text PRIMARY KEY NOT NULL,
	"value" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "notices" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"recipient" text NOT NULL,
	"kind" text NOT NULL,
	"subject_id" text NOT NULL,
	"message_id" integer,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "problem_events" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"problem_id" text NOT NULL,
	"run_id" text,
	"at" timestamp with time zone DEFAULT now() NOT NULL,
	"actor" text NOT NULL,
	"kind" text NOT NULL,
	"detail" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "problems" (
	"id" text PRIMARY KEY NOT NULL,
	"text" text NOT NULL,
	"status" text NOT NULL,
	"opened_by" text NOT NULL,
	"data" jsonb,
	"solution_summary" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"resolved_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "recipients" (
	"name" text PRIMARY KEY NOT NULL,
	"address" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "requests" (
	"id" text PRIMARY KEY NOT NULL,
	"kind" text NOT NULL,
	"status" text NOT NULL,
	"topic" text NOT NULL,
	"client" text NOT NULL,
	"message" text NOT NULL,
	"subject" json NOT NULL,
	"screenshot" text,
	"note" text,
	"answered_by" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"answered_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "revisions" (
	"wbt_id" text NOT NULL,
	"number" integer NOT NULL,
	"definition" jsonb NOT NULL,
	"learnt" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"untested" boolean DEFAULT false NOT NULL,
	"author" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "revisions_wbt_id_number_pk" PRIMARY KEY("wbt_id","number")
);
--> statement-breakpoint
CREATE TABLE "runs" (
	"id" text PRIMARY KEY NOT NULL,
	"problem_id" text NOT NULL,
	"wbt_id" text NOT NULL,
	"wbt" text NOT NULL,
	"revision" integer,
	"client" text NOT NULL,
	"site" text NOT NULL,
	"idempotency_key" text,
	"dry_run" boolean DEFAULT false NOT NULL,
	"submitted" jsonb NOT NULL,
	"submitted_hash" text NOT NULL,
	"parameters" json NOT NULL,
	"parameters_hash" text NOT NULL,
	"status" text NOT NULL,
	"written" text DEFAULT 'no' NOT NULL,
	"writes" jsonb NOT NULL,
	"records_before" integer,
	"checkpoint" jsonb,
	"request_id" text,
	"holder" text,
	"result" json,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"wrote_at" timestamp with time zone,
	"finished_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "screenshots" (
	"run_id" text PRIMARY KEY NOT NULL,
	"jpeg_base64" text NOT NULL,
	"taken_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "secrets" (
	"account_id" text NOT NULL,
	"name" text NOT NULL,
	"sealed" text NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "secrets_account_id_name_pk" PRIMARY KEY("account_id","name")
);
--> statement-breakpoint
CREATE TABLE "shared_sites" (
	"origin" text PRIMARY KEY NOT NULL,
	"url" text NOT NULL,
	"account" text,
	"clients" jsonb,
	"always" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "wbts" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"revision" integer NOT NULL,
	"needs_repair" text,
	"last_success_at" timestamp with time zone,
	"last_change" integer NOT NULL,
	"publish_change" integer NOT NULL,
	"pin_change" integer,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"removed_at" timestamp with time zone
);
--> statement-breakpoint
ALTER TABLE "batch_rows" ADD CONSTRAINT "batch_rows_batch_id_batches_id_fk" FOREIGN KEY ("batch_id") REFERENCES "public"."batches"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "batch_rows" ADD CONSTRAINT "batch_rows_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "batches" ADD CONSTRAINT "batches_wbt_id_wbts_id_fk" FOREIGN KEY ("wbt_id") REFERENCES "public"."wbts"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "firings" ADD CONSTRAINT "firings_schedule_id_schedules_id_fk" FOREIGN KEY ("schedule_id") REFERENCES "public"."schedules"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "firings" ADD CONSTRAINT "firings_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "schedules" ADD CONSTRAINT "schedules_wbt_id_wbts_id_fk" FOREIGN KEY ("wbt_id") REFERENCES "public"."wbts"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "grants" ADD CONSTRAINT "grants_draft_id_drafts_id_fk" FOREIGN KEY ("draft_id") REFERENCES "public"."drafts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "grants" ADD CONSTRAINT "grants_account_id_accounts_id_fk" FOREIGN KEY ("account_id") REFERENCES "public"."accounts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "notices" ADD CONSTRAINT "notices_recipient_recipients_name_fk" FOREIGN KEY ("recipient") REFERENCES "public"."recipients"("name") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "problem_events" ADD CONSTRAINT "problem_events_problem_id_problems_id_fk" FOREIGN KEY ("problem_id") REFERENCES "public"."problems"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "problem_events" ADD CONSTRAINT "problem_events_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "revisions" ADD CONSTRAINT "revisions_wbt_id_wbts_id_fk" FOREIGN KEY ("wbt_id") REFERENCES "public"."wbts"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "runs" ADD CONSTRAINT "runs_problem_id_problems_id_fk" FOREIGN KEY ("problem_id") REFERENCES "public"."problems"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "runs" ADD CONSTRAINT "runs_request_id_requests_id_fk" FOREIGN KEY ("request_id") REFERENCES "public"."requests"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "screenshots" ADD CONSTRAINT "screenshots_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "secrets" ADD CONSTRAINT "secrets_account_id_accounts_id_fk" FOREIGN KEY ("account_id") REFERENCES "public"."accounts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "shared_sites" ADD CONSTRAINT "shared_sites_account_accounts_name_fk" FOREIGN KEY ("account") REFERENCES "public"."accounts"("name") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "batches_of_wbt" ON "batches" USING btree ("wbt_id","created_at");--> statement-breakpoint
CREATE UNIQUE INDEX "firings_once" ON "firings" USING btree ("schedule_id","due_at");--> statement-breakpoint
CREATE INDEX "firings_run" ON "firings" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "firings_open" ON "firings" USING btree ("schedule_id") WHERE news is null;--> statement-breakpoint
CREATE INDEX "problem_events_problem" ON "problem_events" USING btree ("problem_id");--> statement-breakpoint
CREATE INDEX "problem_events_steps" ON "problem_events" USING btree ("at") WHERE kind = 'step';--> statement-breakpoint
CREATE INDEX "problems_created" ON "problems" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "problems_status" ON "problems" USING btree ("status","created_at");--> statement-breakpoint
CREATE INDEX "requests_topic" ON "requests" USING btree ("topic");--> statement-breakpoint
CREATE INDEX "requests_pending" ON "requests" USING btree ("expires_at") WHERE status = 'pending';--> statement-breakpoint
CREATE UNIQUE INDEX "runs_key" ON "runs" USING btree ("wbt_id","idempotency_key") WHERE idempotency_key is not null and (finished_at is null or written <> 'no');--> statement-breakpoint
CREATE INDEX "runs_submitted" ON "runs" USING btree ("wbt_id","submitted_hash");--> statement-breakpoint
CREATE INDEX "runs_parameters" ON "runs" USING btree ("wbt_id","parameters_hash");--> statement-breakpoint
CREATE INDEX "runs_wrote" ON "runs" USING btree ("site","wrote_at");--> statement-breakpoint
CREATE INDEX "runs_of_wbt" ON "runs" USING btree ("wbt_id","created_at");--> statement-breakpoint
CREATE INDEX "runs_created" ON "runs" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "runs_problem" ON "runs" USING btree ("problem_id");--> statement-breakpoint
CREATE INDEX "runs_unfinished" ON "runs" USING btree ("created_at") WHERE finished_at is null;--> statement-breakpoint
CREATE INDEX "runs_in_doubt" ON "runs" USING btree ("created_at") WHERE written = 'maybe' or status = 'unknown';--> statement-breakpoint
CREATE INDEX "runs_went_wrong" ON "runs" USING btree ("created_at") WHERE finished_at is not null and status not in ('succeeded', 'previewed', 'denied', 'cancelled');--> statement-breakpoint
CREATE INDEX "runs_previews" ON "runs" USING btree ("created_at") WHERE dry_run;--> statement-breakpoint
CREATE INDEX "runs_stopped" ON "runs" USING btree ("created_at") WHERE status in ('denied', 'cancelled');--> statement-breakpoint
CREATE INDEX "screenshots_taken" ON "screenshots" USING btree ("taken_at");--> statement-breakpoint
CREATE UNIQUE INDEX "wbts_name" ON "wbts" USING btree ("name") WHERE removed_at is null;