import { startSite } from './site.js';

export const calls = (name, input) => ({
  tool_calls: [
    {
      id: 'c1',
      type: 'function',
      function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
    },
  ],
});

export const says = (content) => ({ content: typeof content === 'string' ? content : JSON.stringify(content) });

/**
 * An OpenAI-compatible endpoint that answers from a script. A line of the script may be a function, which gets the last
 * tool's result.
 */
export async function startModel() {
  const script = [];
  const site = await startSite({
    'POST /v1/chat/completions': async ({ fields, reply, headers }) => {
      const json = (status, body) => reply(status, JSON.stringify(body), { 'content-type': 'application/json' });
      const line = script.shift();
      if (!line) return json(400, { error: { message: `The script has ended (${headers.authorization}).` } });
      const last = fields.messages.at(-1);
      const message = typeof line === 'function' ? await line(last.role === 'tool' && JSON.parse(last.content)) : line;
      const finish_reason = message.tool_calls ? 'tool_calls' : 'stop';
      return json(200, { choices: [{ index: 0, message: { role: 'assistant', ...message }, finish_reason }] });
    },
  });
  return {
    ...site,
    url: `${site.origin}/v1`,
    script,
    play(...lines) {
      site.received.length = 0;
      script.splice(0, script.length, ...lines);
    },
    asked: () => site.received.map(({ fields }) => fields),
    /** The results that it was given, in their order. */
    results: () =>
      site.received
        .at(-1)
        .fields.messages.filter(({ role }) => role === 'tool')
        .map(({ content }) => JSON.parse(content)),
  };
}
