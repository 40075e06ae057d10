import { ResourceNotFoundError, type Server } from '@modelcontextprotocol/server';
import type { Backend } from './backend.js';
import { CATALOG_TEMPLATES, listCatalog, readCatalog } from './catalog-resources.js';
import { FILE_TEMPLATE, readFileResource } from './file-resources.js';

export function serveResources(server: Server, backend: Backend): void {
  const resourceTemplates = [...CATALOG_TEMPLATES, FILE_TEMPLATE];
  server.registerCapabilities({ resources: { listChanged: true } });
  server.setRequestHandler('resources/list', ({ params }) => listCatalog(backend, params?.cursor));
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates }));
  server.setRequestHandler('resources/read', async ({ params: { uri } }) => {
    const read = (await readCatalog(backend, uri)) ?? (await readFileResource(backend, uri));
    if (!read) throw new ResourceNotFoundError(uri);
    return read;
  });
}
