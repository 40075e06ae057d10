// Your own bot or orchestrator, in place of WBT's bot, the console and the terminal. docs/orchestrators.md explains it.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

/**
 * `token` comes from "wbt token create NAME --rights run,teach,answer".
 * `askOwner(request)` is your bot: it shows the request's message to the owner, and returns their own answer as one of
 * `{ decision, parameters }`, `{ code }` and `{ sealed }`. Never let a model supply it.
 */
export async function connect({ url, token, askOwner }) {
  const client = new Client({ name: 'orchestrator', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));

  async function call(name, args) {
    const { structuredContent: result } = await client.callTool({ name, arguments: args });
    if (result.error) throw new Error(`${result.message} ${result.next ?? ''}`);
    return result;
  }

  const passOn = async (request) => call('wbt_answer', { request_id: request.id, ...(await askOwner(request)) });

  const catalog = new Map();
  let cursor = '0';

  return {
    /** Brings the catalog up to date, fetching only what has changed. */
    async sync() {
      for (;;) {
        const page = await call('wbt_list', { changed_since: cursor });
        for (const wbt of page.wbts) catalog.set(wbt.id, wbt);
        for (const id of page.removed) catalog.delete(id);
        if (page.cursor === cursor) return catalog;
        cursor = page.cursor;
      }
    },

    /** Makes the creator's calls in order. One that waits for the owner, or is still running, is made again. */
    async teach(calls) {
      let draft_id;
      for (const args of calls) {
        let reply;
        do {
          if (reply?.request) await passOn(reply.request);
          reply = await call('wbt_creator', { ...args, draft_id });
        } while (reply.request || reply.running);
        if (!reply.ok) throw new Error(`${args.action}: ${reply.checks.at(-1)?.seen ?? reply.message}`);
        draft_id = reply.draft_id;
      }
    },

    /** `key` is your own id for this job: calling again with it sends nothing twice. */
    async run(wbt, parameters, key) {
      let result = await call('wbt_executor', { wbt, parameters, idempotency_key: key });
      while (['queued', 'running', 'waiting'].includes(result.status)) {
        if (result.request) await passOn(result.request);
        result = await call('wbt_run_status', { run_id: result.run_id, wait_seconds: 40 });
      }
      return result;
    },

    close: () => client.close(),
  };
}
