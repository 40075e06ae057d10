import { SETTING_VARIABLES, settingsSchema } from '../../dist/base/settings.js';
import { buildProgram } from '../../dist/channels/cli/program.js';
import { OPERATIONS } from '../../dist/operations/list.js';
import { BUILT_IN } from '../../dist/operations/tools.js';
import { code, GENERATED_NOTE, keyRows, table } from './markdown.js';

function typeOf({ enum: choices, type, anyOf }) {
  return choices?.map(code).join(', ') ?? type ?? anyOf.map(typeOf).join(' or ');
}

function toolSection({ name, description, inputSchema }) {
  const { who } = OPERATIONS.find((operation) => operation.name === name);
  const rows = keyRows(inputSchema, typeOf, (schema) => schema.description ?? '');
  const right = who === 'anyone' ? '' : `\n\nNeeds the right ${code(who)}.`;
  return `### ${name}\n\n${description.replaceAll('\n', '\n\n')}${right}\n\n${table(['Argument', 'Type', 'Meaning'], rows)}`;
}

function optionLine({ flags, description, mandatory, argChoices, defaultValue }) {
  const notes = [mandatory && 'required', argChoices?.map(code).join(', '), defaultValue && `default: ${defaultValue}`];
  const said = notes.filter(Boolean).join('; ');
  return `${code(flags)}: ${description}${said && ` (${said})`}`;
}

function argumentInUsage(argument) {
  const name = `${argument.argChoices?.join('|') ?? argument.name()}${argument.variadic ? '...' : ''}`;
  return argument.required ? `<${name}>` : `[${name}]`;
}

function commandRows(command, words) {
  const usage = [...words, ...command.registeredArguments.map(argumentInUsage)].join(' ');
  const options = command.options.filter(({ hidden }) => !hidden).map(optionLine);
  const own = [code(usage), [command.description(), ...options].join('\n')];
  return [own, ...command.commands.flatMap((child) => commandRows(child, [...words, child.name()]))];
}

function settingRows() {
  const defaults = settingsSchema.parse({});
  return Object.entries(settingsSchema.shape).map(([name, schema]) => [
    [name, SETTING_VARIABLES[name]].filter(Boolean).map(code).join(', '),
    code(JSON.stringify(defaults[name])),
    schema.description,
  ]);
}

export function referencePage() {
  return `# Tools, commands and settings

${GENERATED_NOTE}

## MCP tools

Every published WBT is also a tool under its own name, with its inputs and \`idempotency_key\`. A run gives
[a result](running.md#the-result). A call that cannot be carried out returns \`isError\` with \`ok: false\`, a stable
[\`error\` code](troubleshooting.md#error-codes), a \`message\` and \`next\`.

${BUILT_IN.map(toolSection).join('\n\n')}

## Commands

\`--json\` on any command prints one JSON value. Exit status: 0 success, 1 the work did not succeed, 2 wrong usage, 3 it
waits for the owner and there is no terminal to ask on.

${table(
  ['Command', 'What it does'],
  buildProgram({}).commands.flatMap((command) => commandRows(command, ['wbt', command.name()])),
)}

## Settings

[Operating](operating.md#settings) says how to change them.

${table(['Setting', 'Default', 'Meaning'], settingRows())}
`;
}
