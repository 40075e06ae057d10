import { askAssistant } from './asking.js';
import type { Desk } from './desk.js';
import { lines } from './message.js';
import { cancel, listRuns, listTools, runTool } from './running.js';
import { teach } from './teaching/conversation.js';

interface Command {
  command: string;
  description: string;
  run(desk: Desk, words: string): Promise<void> | void;
}

export const COMMANDS: Command[] = [
  { command: 'tools', description: 'List your tools', run: listTools },
  {
    command: 'run',
    description: 'Run a tool',
    run: (desk, name) => (name ? desk.converse((dialogue) => runTool({ desk, dialogue }, name)) : listTools(desk, '')),
  },
  { command: 'runs', description: 'Show the latest runs', run: listRuns },
  {
    command: 'new',
    description: 'Teach a new tool',
    run: (desk) => desk.converse((dialogue) => teach({ desk, dialogue })),
  },
  { command: 'ask', description: 'Say what you need, if you have set a model', run: askAssistant },
  { command: 'cancel', description: 'End this conversation, or a run', run: cancel },
  { command: 'help', description: 'Show this list', run: (desk) => help(desk) },
];

export async function help({ chat }: Desk, title = 'What I can do'): Promise<void> {
  const listed = COMMANDS.map(({ command, description }) => `/${command} – ${description}`);
  await chat.say({
    title,
    foot: lines(...listed, '\nAll that waits for you comes here. Never type a password in this chat.'),
  });
}
