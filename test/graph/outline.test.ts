import assert from 'node:assert/strict';
import { grammarOf } from '../../server/graph/file-kinds.ts';
import { fullName } from '../../server/graph/outline/outline.ts';
import { Outliner } from '../../server/graph/outline/parse.ts';

/** In each, a Cart that extends Base has a total that calls sum, and money is imported. */
const SOURCES = {
  'a.ts': `import { sum } from './money';
export class Cart extends Base<number> { total(): number { const local = 1; return sum(local); } }
export const make = () => new Cart();`,
  'a.tsx': `import './money';
class Cart extends ui.Base { total = () => <Cart>{sum()}</Cart>; }
function make() {}`,
  'a.js': `const { sum } = require('./money');
class Cart extends Base { total() { return this.sum(); } }
exports.make = function () {};`,
  'a.py': `from .money import sum
class Cart(shop.Base):
    @cached
    def total(self):
        local = 1
        return sum(local)
def make(): pass`,
  'a.go': `package a
import "shop/money"
type Cart struct { *Base; items int }
func (c *Cart) total() int { var local = 1; return money.sum(local) }
func make() {}`,
  'a.rs': `use crate::money;
struct Cart;
impl<T> Base<T> for Cart { fn total(&self) -> u8 { money::sum() } }
fn make() {}`,
  'a.java': `import shop.money;
class Cart extends Base<Item> { int total() { return money.sum(); } }
interface make {}`,
  'a.cs': `using Shop.money;
namespace Shop { class Cart : Base<Item> { int total() => money.sum<int>(); } record make(); }`,
  'a.cpp': `#include "money.h"
class Cart : public shop::Base {};
int *Cart::total() { return money::sum(); }
void make() {}`,
  'a.rb': `require_relative 'money'
class Cart < Shop::Base
  def total
    items.sum(1)
  end
end
def make; end`,
  'a.php': `<?php use Shop\\money;
class Cart extends \\Shop\\Base { function total() { return $this->sum(); } }
function make() {}`,
};

/** A file, with the definitions, calls and imports that it has. */
const IDIOMS = [
  ['a.ts', "it('x', () => { const local = 1; function help() {} });", 'help', 'it'],
  ['a.ts', "const A = class { 'a b'() {} z = function () {} };", 'A,A.a b,A.z'],
  ['a.ts', "import x = require('y');", '', '', 'y'],
  ['a.py', 'type T = int', 'T'],
  ['a.go', 'package a\ntype A = B\nconst a, b = 1, 2\nfunc f() { F[int](1) }', 'A,a,b,f', 'F'],
  ['a.rs', "impl<'a> T for &'a mut W<u8> { fn g() { assert!(h(1)); } }", 'W,W.g', 'assert,h'],
  ['a.rs', 'use a::{b,\n  c};\nfn f() { v.iter().sum::<u8>(); }', 'f', 'iter,sum', 'a::{b, c}'],
  ['a.cpp', 'template <class T> T Box<T>::get() { Box<int>::make(); }', 'Box.get', 'make'],
  ['a.cpp', 'bool A::operator<(A a) {}\nclass B { int *at(); };', 'A.operator<,B,B.at'],
  ['a.c', 'typedef int (*done)(int);\ntypedef struct s *handle;', 'done,handle'],
  ['a.cs', 'using X = P.Q; class A { int k; void M() { a?.Go(); } }', 'A,A.k,A.M', 'Go', 'P.Q'],
  ['a.java', 'interface I { int K = x.map(Foo::bar); }', 'I,I.K', 'bar,map'],
];

describe('outlines', () => {
  const outliner = new Outliner('dist/grammars');
  const parse = (path, text) => outliner.parse(grammarOf(path), text);

  for (const [path, text] of Object.entries(SOURCES)) {
    it(`of ${path} have definitions, imports, calls and inheritance`, async () => {
      const { symbols, imports, calls } = await parse(path, text);
      const lineOf = (word) => text.slice(0, text.indexOf(word)).split('\n').length;
      assert.deepEqual([...new Set(symbols.map(fullName))], ['Cart', 'Cart.total', 'make']);
      const total = symbols.find(({ name }) => name === 'total');
      assert.deepEqual([total.kind, total.line], ['method', lineOf('total')]);
      assert.deepEqual(
        symbols.flatMap(({ bases = [] }) => bases),
        ['Base'],
      );
      assert.match(imports.join(), /^[^,]*money[^,]*$/);
      assert.deepEqual(new Map(calls).get('sum'), [lineOf(/sum(<int>)?\(/.exec(text)[0])]);
    });
  }

  for (const [path, text, defined, called = '', imported = ''] of IDIOMS) {
    it(`read ${JSON.stringify(text)}`, async () => {
      const { symbols, imports, calls } = await parse(path, text);
      const lists = [symbols.map(fullName), calls.map(([name]) => name).sort(), imports];
      assert.deepEqual(lists.map(String), [defined, called, imported]);
    });
  }

  it('of C have its functions, types and macros, also after a mistake', async () => {
    const text =
      '#define MOST 3\ntypedef struct { int a; } cart;\nint oops = ;\nstatic char **make(void) { return sum(); }';
    const { symbols } = await parse('a.c', text);
    assert.deepEqual(
      symbols.map(({ name, line }) => `${line} ${name}`),
      ['1 MOST', '2 cart', '4 make'],
    );
  });
});
