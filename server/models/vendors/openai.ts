import { createOpenAI } from '@ai-sdk/openai';
import type { Connect } from './connection.ts';

export const connect: Connect = ({ id, baseUrl, key }, fetch) =>
  createOpenAI({ baseURL: baseUrl, apiKey: key, fetch }).responses(id);
