import type { GraphRequests, GraphWork } from '../protocol/graph.ts';
import type { Host } from '../runtime/setup.ts';
import type { HandlersOf } from './handlers.ts';

export function graphHandlers(report: (work: GraphWork) => void): HandlersOf<GraphRequests> {
  let service: Promise<HandlersOf<GraphRequests>> | undefined;
  const lazily =
    <Name extends keyof GraphRequests>(name: Name) =>
    async (params: GraphRequests[Name]['params'], host: Host) => {
      service ??= import('./graph-service.ts').then(({ graphService }) => graphService(report));
      return (await service)[name](params, host);
    };
  return {
    'oxagen/updateGraph': lazily('oxagen/updateGraph'),
    'oxagen/searchGraph': lazily('oxagen/searchGraph'),
    'oxagen/graphEntity': lazily('oxagen/graphEntity'),
    'oxagen/pullGraph': lazily('oxagen/pullGraph'),
    'oxagen/cancelGraphPull': lazily('oxagen/cancelGraphPull'),
  };
}
