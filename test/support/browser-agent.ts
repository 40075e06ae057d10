import { eventually } from './wbt.js';

/** An agent in the browser. It has `getTools` and `executeTool`, and nothing else of the page. */
export function agentIn(page) {
  const tools = () =>
    page.evaluate(async () =>
      (await document.modelContext.getTools()).map(({ name, annotations, inputSchema }) => ({
        name,
        annotations,
        inputSchema,
      })),
    );
  const names = async () => (await tools()).map(({ name }) => name);
  async function call(name, input = {}) {
    await eventually(async () => (await names()).includes(name), `the tool ${name}`);
    const text = await page.evaluate(
      async ([wanted, given]) => {
        const tool = (await document.modelContext.getTools()).find((offered) => offered.name === wanted);
        return document.modelContext.executeTool(tool, given);
      },
      [name, input],
    );
    return JSON.parse(text);
  }
  return { tools, names, call };
}
