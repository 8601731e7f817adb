import assert from 'node:assert/strict';
import { Ajv2020 } from 'ajv/dist/2020.js';
import * as fc from 'fast-check';
import { searchTools } from '../../server/mcp/find-tools.ts';
import { prefixOf, toolNameOf } from '../../server/mcp/names.ts';
import { adaptParameters } from '../../server/mcp/schema/adapt.ts';
import { faultOf, valueOfText } from '../../server/protocol/form.ts';
import { promptArguments } from '../../server/runtime/mcp/prompts.ts';
import { largeCatalogue } from '../support/mcp/large-catalogue.ts';

const SEEDED = { seed: 7, numRuns: 300 };
const taking = (properties, more) => ({ type: 'object', properties, ...more });

describe('an MCP tool’s name', () => {
  it('is valid and its own, and under no other server’s rule', () => {
    const name = fc.string({
      unit: fc.constantFrom(...'aA_-. é', 'x'.repeat(30)),
      minLength: 1,
      maxLength: 5,
    });
    const names = fc.uniqueArray(name, { minLength: 2, maxLength: 6 });
    return fc.assert(
      fc.property(names, names, (servers, tools) => {
        const prefixes = servers.map((server) => prefixOf(server, servers));
        const all = prefixes.flatMap((prefix) => tools.map((tool) => toolNameOf(prefix, tool)));
        assert.equal(new Set(all).size, all.length);
        for (const each of all) {
          assert.match(each, /^[\w-]{1,64}$/);
          const owners = prefixes.filter((prefix) =>
            each.toLowerCase().startsWith(prefix.toLowerCase()),
          );
          assert.equal(owners.length, 1);
        }
      }),
      SEEDED,
    );
  });
});

describe('an MCP tool’s schema', () => {
  it('comes out as valid JSON Schema however sloppy it was, and for Gemini in its subset', () => {
    const { node } = fc.letrec((tie) => ({
      node: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(
          true,
          null,
          'text',
          {},
          { $ref: '#' },
          { $ref: '#/properties/a' },
          { $ref: 'far' },
        ),
        fc.record(
          {
            type: fc.constantFrom('string', 'array', 'object', 'any', 'Integer', [
              'number',
              'null',
            ]),
            enum: fc.constantFrom([], [1, 2], ['a', ''], ['a', 'b'], 'a'),
            const: fc.constantFrom(1, 'a', null),
            required: fc.constantFrom(true, ['a', 'a', 'z']),
            exclusiveMinimum: fc.constantFrom(true, 0),
            items: fc.oneof(tie('node'), fc.array(tie('node'), { maxLength: 2 })),
            properties: fc.record({ a: tie('node') }),
            additionalProperties: tie('node'),
            oneOf: fc.array(tie('node'), { maxLength: 2 }),
            allOf: fc.array(tie('node'), { maxLength: 2 }),
          },
          { requiredKeys: [] },
        ),
      ),
    }));
    const ajv = new Ajv2020();
    return fc.assert(
      fc.property(node, node, fc.boolean(), (a, branch, isGemini) => {
        const { schema } = adaptParameters(taking({ a }, { anyOf: [branch] }), isGemini);
        assert.ok(ajv.validateSchema(schema), ajv.errorsText());
        assert.deepEqual(
          [schema.type, schema.anyOf, 'a' in schema.properties],
          ['object', undefined, true],
        );
        JSON.stringify(schema, (key, value) => {
          assert.ok(key !== '$ref' && (value?.type !== 'array' || value.items));
          if (!isGemini) return value;
          assert.ok(!['const', 'oneOf', 'allOf', 'additionalProperties'].includes(key), key);
          assert.ok(!value?.anyOf || Object.keys(value).length === 1);
          assert.ok(key !== 'enum' || value.every((each) => each && typeof each === 'string'));
          return value;
        });
      }),
      SEEDED,
    );
  });

  it('keeps the meaning of references, and stays small when they multiply', () => {
    const $defs = { Day: { type: 'string', enum: ['mon'] } };
    const day = { anyOf: [{ $ref: '#/$defs/Day' }, { type: 'null' }], description: 'When.' };
    assert.deepEqual(adaptParameters(taking({ day }, { $defs }), true).schema.properties.day, {
      type: 'string',
      description: 'When. May be null.',
      enum: ['mon'],
    });
    const doubling = Array.from({ length: 50 }, (_, n) => ({ $ref: `#/$defs/${n + 1}` })).map(
      (next) => taking({ left: next, right: next, up: next }),
    );
    const { schema } = adaptParameters({ $ref: '#/$defs/0', $defs: { ...doubling } }, false);
    assert.ok(schema.properties.left.properties.right);
    assert.ok(JSON.stringify(schema).length < 50_000);
  });

  it('gives the server its own parameter names and types back', () => {
    const properties = {
      $filter: { type: 'string' },
      ids: { type: 'array', items: { type: 'integer' } },
      note: { type: 'string' },
      owner: { type: ['string', 'null'] },
    };
    const { schema, restore } = adaptParameters(
      taking(properties, { required: ['$filter'] }),
      false,
    );
    const [filter] = schema.required;
    assert.match(filter, /^_filter_\w+$/);
    const given = { [filter]: '1', ids: ['2', '90071992547409931'], note: null, owner: null };
    assert.deepEqual(restore(given), { $filter: '1', ids: [2, '90071992547409931'], owner: null });
  });
});

describe('the search among MCP tools', () => {
  it('puts each of 300 first, by its name and by its words', () => {
    const tools = largeCatalogue().map(({ name, description }) => ({
      name: `mcp__big__${name}`,
      description,
      action: { source: { server: 'big', tool: name } },
    }));
    const missed = tools.filter((tool, index) => {
      const own = tool.action.source.tool;
      const query = [tool.name, own, `${own.replace('_', ' the ')}s`][index % 3];
      return searchTools(tools, query)[0] !== tool;
    });
    assert.deepEqual(missed, []);
  });
});

describe('the arguments of an MCP prompt', () => {
  const prompt = { name: 'p', arguments: [{ name: 'a' }, { name: 'b' }] };
  for (const [typed, given, unused = ''] of [
    ['', {}],
    ['"x y" z', { a: 'x y', b: 'z' }],
    [`x it's "free"\ntext`, { a: 'x', b: `it's "free"\ntext` }],
    ['b="x y" c=1', { b: 'x y', a: 'c=1' }],
    ['a=1 b=2 and more', { a: '1', b: '2' }, 'and more'],
  ]) {
    it(`are read from ${JSON.stringify(typed)}`, () =>
      assert.deepEqual(promptArguments(prompt, typed), { given, unused }));
  }
});

describe('a form’s field', () => {
  it('takes only what its server asked for', () => {
    const options = [{ value: 'a' }, { value: 'b' }];
    for (const [field, good, bad] of [
      [{ kind: 'text', isRequired: true }, 'x', ' '],
      [{ kind: 'text', format: 'email' }, 'a@b.test', 'a'],
      [{ kind: 'text', format: 'date' }, '2030-01-31', '31/1/2030'],
      [{ kind: 'integer', most: 5 }, '5', '6'],
      [{ kind: 'integer' }, '0', '1.5'],
      [{ kind: 'number' }, '1.5', 'one'],
      [{ kind: 'boolean' }, 'no', 'maybe'],
      [{ kind: 'choice', options }, 'a', 'c'],
      [{ kind: 'choices', options, least: 2 }, 'a, b', 'a'],
    ]) {
      assert.equal(faultOf(field, valueOfText(field, good)), undefined, good);
      assert.ok(faultOf(field, valueOfText(field, bad)), bad);
    }
  });
});
