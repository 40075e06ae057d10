import { expect, test } from 'vitest';
import { homeAt } from '../../dist/base/home.js';
import { ServerClient } from '../../dist/client/server-client.js';
import { readServerFile } from '../../dist/client/server-file.js';
import { useWbt } from '../support/fixtures.js';

const wbt = useWbt();
const home = homeAt(wbt.home);

test('a command that has begun does not start the server after a stop', async () => {
  await wbt.start();
  const command = new ServerClient(home, 'owner');
  await command.call('runs', {});
  await wbt.stop();
  await expect(command.call('runs', {})).rejects.toThrow('The server was stopped meanwhile.');
  expect(readServerFile(home)).toBeUndefined();
});

test('an open MCP client refreshes its lists without undoing a stop, and its next call starts the server', async () => {
  const agent = await wbt.agent();
  const lists = () => Promise.all([agent.client.listTools(), agent.client.listResources()]);
  const before = await lists();
  await wbt.stop();
  expect([await lists(), readServerFile(home)]).toEqual([before, undefined]);
  expect(await agent.call('wbt_list')).toMatchObject({ wbts: [], isError: false });
});
