import { z } from 'zod';
import { requireAtComputer } from '../access/caller.js';
import { commonLines, MCP_CLIENTS } from '../access/mcp-clients.js';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import { ownerOperation } from './operation.js';

const listSetups = ownerOperation({
  name: 'setup_list',
  effect: 'reads',
  command: 'setup',
  async run({ services: { home } }) {
    const clients = MCP_CLIENTS.map(({ name, title, isInstalled, file, lines }) => ({
      name,
      title,
      is_installed: isInstalled(),
      file: file?.(),
      lines: lines(home),
    }));
    return { body: { clients, other_lines: commonLines(home) } };
  },
});

const connectClient = ownerOperation({
  name: 'setup_connect',
  input: closed({ name: z.string() }),
  effect: 'records',
  command: 'setup',
  async run({ services: { home }, caller }, { name }) {
    requireAtComputer(caller);
    const client = MCP_CLIENTS.find((known) => known.name === name);
    if (!client) throw new WbtError('not_found', `There is no client "${name}".`, '"wbt setup --print" lists them.');
    return { body: { name, message: await client.connect(home) } };
  },
});

export const SETUP_OPERATIONS = [listSetups, connectClient] as const;
