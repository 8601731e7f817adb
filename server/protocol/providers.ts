/** The services that take a key, in the order in which a default model is looked for. */
export const PROVIDERS = {
  gateway: { label: 'Vercel AI Gateway', variables: ['AI_GATEWAY_API_KEY'], prefix: 'vck_' },
  anthropic: { label: 'Anthropic', variables: ['ANTHROPIC_API_KEY'], prefix: 'sk-ant-' },
  openai: { label: 'OpenAI', variables: ['OPENAI_API_KEY'], prefix: 'sk-' },
  google: {
    label: 'Google Gemini',
    variables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
    prefix: 'AIza',
  },
} as const;

export type ProviderId = keyof typeof PROVIDERS;

export const PROVIDER_IDS = Object.keys(PROVIDERS) as ProviderId[];

export type ProviderKeys = Partial<Record<ProviderId, string>>;
