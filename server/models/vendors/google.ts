import { createGoogle } from '@ai-sdk/google';
import type { Connect } from './connection.ts';

export const connect: Connect = ({ id, baseUrl, key }, fetch) =>
  createGoogle({ baseURL: baseUrl, apiKey: key, fetch })(id);
