import { createGateway } from '@ai-sdk/gateway';
import type { Connect } from './connection.ts';

export const connect: Connect = ({ id, baseUrl, key }, fetch) =>
  createGateway({ baseURL: baseUrl, apiKey: key, fetch })(id);
