import * as z from 'zod/v4';
import type { Place } from '../core/policy.ts';
import { type CallContext, type PlannedCall, type Tool, ToolError } from '../core/tool.ts';
import type { ToolResult } from '../protocol/log.ts';

interface Definition<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  parameters: Shape;
  readOnly: boolean;
  needsPerson?: boolean;
  advice?: string;
  plan(input: z.output<z.ZodObject<Shape>>): Promise<PlannedCall>;
}

/** Models often quote numbers and booleans. The meaning is plain, so they are accepted. */
export const wholeNumber = z.coerce.number().int();
export const flag = z.preprocess(
  (value) => (value === 'true' || value === 'false' ? value === 'true' : value),
  z.boolean(),
);

function inputSchemaOf(parameters: z.ZodType): object {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(parameters, {
    // Every byte here is sent with every request.
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return schema;
}

export function defineTool<Shape extends z.ZodRawShape>(definition: Definition<Shape>): Tool {
  const { parameters, plan, ...rest } = definition;
  const schema = z.strictObject(parameters);
  return {
    ...rest,
    inputSchema: inputSchemaOf(schema),
    plan(input) {
      const given = Object.entries(input).filter(([, value]) => value !== null);
      const parsed = schema.safeParse(Object.fromEntries(given), { jitless: true });
      if (parsed.success) return plan(parsed.data);
      const faults = parsed.error.issues.map(({ path, message }) => [...path, message].join(': '));
      throw new ToolError(
        `Invalid arguments (${faults.join('; ')}). ${rest.name} takes ` +
          `${Object.keys(parameters).join(', ')}. Nothing was done; send the call again.`,
        'invalid',
      );
    },
  };
}

export function planRead(
  place: Place & { pattern?: string },
  run: (path: string, context: CallContext) => Promise<ToolResult>,
): PlannedCall {
  const { path } = place;
  return {
    actions: [{ kind: 'read', ...place }],
    prepare: async () => ({
      preview: { kind: 'read', path },
      run: (context) => run(path, context),
    }),
  };
}
