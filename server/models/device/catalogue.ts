// The models that can be pulled by name. Their files are looked up in the publisher's listing.

export const QUANTIZATIONS = {
  q8: { name: 'Q8_0', bits: 8.5 },
  q6: { name: 'Q6_K', bits: 6.6 },
  q5: { name: 'Q5_K_M', bits: 5.7 },
  q4: { name: 'Q4_K_M', bits: 4.9 },
};
export type Quantization = keyof typeof QUANTIZATIONS;

export interface CatalogueEntry {
  id: string;
  repository: string;
  licence: string;
  /** Of parameters: all of them, and those that each token uses, if those are fewer. */
  billions: number;
  activeBillions?: number;
  /** `auto` takes only models that are openly licensed and were trained to call tools. */
  isAuto?: boolean;
}

const APACHE = { licence: 'apache-2.0' };
const AUTO = { ...APACHE, isAuto: true };

/** The best at coding first. */
export const CATALOGUE: CatalogueEntry[] = [
  { id: 'qwen3.6-27b', repository: 'unsloth/Qwen3.6-27B-GGUF', billions: 27, ...AUTO },
  {
    id: 'qwen3.6-35b-a3b',
    repository: 'unsloth/Qwen3.6-35B-A3B-GGUF',
    billions: 35,
    activeBillions: 3,
    ...AUTO,
  },
  {
    id: 'qwen3-coder-30b-a3b-instruct',
    repository: 'unsloth/Qwen3-Coder-30B-A3B-Instruct-GGUF',
    billions: 30.5,
    activeBillions: 3.3,
    ...AUTO,
  },
  { id: 'qwen3.5-9b', repository: 'unsloth/Qwen3.5-9B-GGUF', billions: 9, ...AUTO },
  { id: 'qwen3.5-4b', repository: 'unsloth/Qwen3.5-4B-GGUF', billions: 4.3, ...AUTO },
  {
    id: 'qwen2.5-coder-32b-instruct',
    repository: 'Qwen/Qwen2.5-Coder-32B-Instruct-GGUF',
    billions: 32.5,
    ...APACHE,
  },
  {
    id: 'qwen2.5-coder-14b-instruct',
    repository: 'Qwen/Qwen2.5-Coder-14B-Instruct-GGUF',
    billions: 14.7,
    ...APACHE,
  },
  {
    id: 'qwen2.5-coder-7b-instruct',
    repository: 'Qwen/Qwen2.5-Coder-7B-Instruct-GGUF',
    billions: 7.6,
    ...APACHE,
  },
  {
    id: 'deepseek-coder-v2-lite-instruct',
    repository: 'bartowski/DeepSeek-Coder-V2-Lite-Instruct-GGUF',
    billions: 15.7,
    activeBillions: 2.4,
    licence: 'deepseek-license',
  },
];

export const bytesOf = (billions: number, quantization: Quantization): number =>
  Math.round((billions * 1e9 * QUANTIZATIONS[quantization].bits) / 8);
