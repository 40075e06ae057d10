type Query = (sql: string, parameters?: unknown[]) => Promise<unknown[]>;

/**
 * Stores finished runs like the latest one, five minutes apart, each with its problem, its events and its approval.
 * One in 50 was refused by the site, one in 200 denied, and one in 1,000 is in doubt.
 */
export async function seedHistory(query: Query, count: number): Promise<void> {
  await query(`create temporary table past as select n, md5(n::text) as id, now() - n * interval '5 minutes' as at,
      case when n % 1000 = 7 then 'unknown' when n % 200 = 3 then 'denied' when n % 50 = 1 then 'validation_error'
        else 'succeeded' end as status
    from generate_series(${count}, 1, -1) as n`);
  await query(`insert into problems (id, text, status, opened_by, solution_summary, created_at)
    select 'prb_' || id, 'Add an entry to the ledger.', case status when 'succeeded' then 'resolved' else 'open' end,
      'agent', 'The entry was saved.', at from past`);
  await query(`insert into requests (id, kind, status, topic, client, message, subject, created_at, expires_at)
    select 'req_' || id, 'approval', case status when 'denied' then 'rejected' else 'approved' end, 'run_' || id,
      'agent', 'An agent wants to add an entry.', json_build_object('run_id', 'run_' || id), at, at + interval '1 day'
    from past`);
  await query(`insert into runs (id, problem_id, request_id, wbt_id, wbt, revision, client, site, idempotency_key, submitted,
      submitted_hash, parameters, parameters_hash, status, written, writes, result, created_at, wrote_at, finished_at)
    select 'run_' || past.id, 'prb_' || past.id, 'req_' || past.id, wbt_id, wbt, revision, 'agent', site, past.id, given,
      past.id, given::json, past.id, past.status,
      case past.status when 'succeeded' then 'yes' when 'unknown' then 'maybe' else 'no' end, writes,
      json_build_object('status', past.status, 'message', result ->> 'message'), at, at, at
    from (select * from runs order by created_at desc limit 1) as latest, past,
      jsonb_build_object('reference', 'past-' || n || '-x') as given`);
  await query(`insert into problem_events (problem_id, run_id, at, actor, kind, detail)
    select 'prb_' || id, 'run_' || id, at, 'agent', kind, jsonb_build_object('status', status)
    from past, unnest(array['opened', 'proposal', 'decision', 'result', 'resolved']) as kind`);
  await query(`insert into problem_events (problem_id, run_id, at, actor, kind, detail)
    select 'prb_' || id, 'run_' || id, at, 'wbt', 'step', jsonb_build_object('step_id', step, 'ok', true, 'ms', 20)
    from past, generate_series(1, 5) as step where at > now() - interval '31 days'`);
  await query('drop table past');
}
