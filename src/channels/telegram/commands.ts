import { askAssistant } from './assistant.js';
import type { BotContext } from './bot-context.js';
import { lines } from './message.js';
import { cancel, listRuns, listTools, runTool } from './run-commands.js';
import { teach } from './teaching/conversation.js';

interface Command {
  command: string;
  description: string;
  run(bot: BotContext, words: string): Promise<void> | void;
}

export const COMMANDS: Command[] = [
  { command: 'tools', description: 'List your tools', run: listTools },
  {
    command: 'run',
    description: 'Run a tool',
    run: (bot, name) => (name ? bot.converse((asker) => runTool(asker, name)) : listTools(bot, '')),
  },
  { command: 'runs', description: 'Show the latest runs', run: listRuns },
  { command: 'new', description: 'Teach a new tool', run: (bot) => bot.converse(teach) },
  { command: 'ask', description: 'Say what you need, if you have set a model', run: askAssistant },
  { command: 'cancel', description: 'End this conversation, or a run', run: cancel },
  { command: 'help', description: 'Show this list', run: (bot) => help(bot) },
];

export async function help({ chat }: BotContext, title = 'What I can do'): Promise<void> {
  const listed = COMMANDS.map(({ command, description }) => `/${command} – ${description}`);
  await chat.say({
    title,
    foot: lines(...listed, '\nAll that waits for you comes here. Never type a password in this chat.'),
  });
}
