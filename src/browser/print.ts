import type { Browsers } from './browsers.js';

/** A document of WBT's own as a PDF, in base64. Its session may load nothing, and runs no script. */
export async function printToPdf(browsers: Browsers, html: string): Promise<string> {
  const session = await browsers.open(false);
  try {
    const { cdp, id: frameId } = session.tab.main;
    const print = async (): Promise<{ data: string }> => {
      await cdp.send('Emulation.setScriptExecutionDisabled', { value: true });
      await cdp.send('Page.setDocumentContent', { frameId, html });
      return cdp.send('Page.printToPDF', { preferCSSPageSize: true, generateTaggedPDF: true });
    };
    return (await session.bounded(print())).data;
  } finally {
    await session.close();
  }
}
