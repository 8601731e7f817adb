// A workspace's knowledge graph on this machine. A pull can always make it again.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ReplicaStatistics } from '../../protocol/graph.ts';
import { digestOf, userFolder } from '../../workspace/places.ts';
import { Store } from '../index/store.ts';
import { type Entity, entityOf, type Relationship, searchWords } from './entity.ts';
import type { Account, Page } from './platform.ts';

const VERSION = 1;

/** `pass` is the reading of the platform's list that last gave the row. */
const TABLES = `
  create table if not exists nodes (
    number integer primary key, id text unique, name text, label text, text text, files text, pass);
  create table if not exists edges (
    source text, id text, target text, type text, pass, primary key (source, id)) without rowid;
  create index if not exists edges_by_target on edges (target);
  create virtual table if not exists words using fts5 (
    name, text, content = '', contentless_delete = 1, tokenize = 'ascii');
  create virtual table if not exists vocabulary using fts5vocab (words, row);`;

export const replicaFile = ({ apiUrl, org, workspace }: Account): string =>
  join(
    userFolder(),
    'knowledge',
    `${digestOf(JSON.stringify([apiUrl, org, workspace])).slice(0, 16)}-${VERSION}.db`,
  );

/** SQLite's codes for a file that is corrupt, or no database at all. */
export const isDamaged = (error: unknown): boolean =>
  [11, 26].includes(((error as { errcode?: number }).errcode ?? 0) & 0xff);

export class Replica {
  readonly store: Store;

  constructor(private readonly file: string) {
    this.store = new Store(file, TABLES);
  }

  /** Undefined when nothing was ever pulled. */
  static read<Result>(account: Account, use: (replica: Replica) => Result): Result | undefined {
    const file = replicaFile(account);
    if (!existsSync(file)) return undefined;
    const replica = new Replica(file);
    try {
      return replica.store.transaction(() => use(replica), 'deferred');
    } finally {
      replica.store.close();
    }
  }

  /** Gives how many of the page's nodes this pass had already stored. */
  add({ nodes, edges }: Page, pass: number): number {
    const { store } = this;
    let repeats = 0;
    for (const { id, name, label, text, files } of nodes.map(entityOf)) {
      const [known] = store.rows<{ number: number; pass: number }>(
        'select number, pass from nodes where id = ?',
        id,
      );
      if (known?.pass === pass) repeats++;
      const values = [known?.number ?? null, id, name, label, text, files, pass];
      const number = store.run('replace into nodes values (?, ?, ?, ?, ?, ?, ?)', ...values);
      const words = [name, `${label}\n${text}`].map((each) => searchWords(each).join(' '));
      if (known) {
        store.run('delete from words where rowid = ?', number);
        // A node comes with all the edges that leave it.
        store.run('delete from edges where source = ? and pass != ?', id, pass);
      }
      store.run('insert into words (rowid, name, text) values (?, ?, ?)', number, ...words);
    }
    for (const { id, sourceId, targetId, type } of edges ?? [])
      store.run('replace into edges values (?, ?, ?, ?, ?)', sourceId, id, targetId, type, pass);
    return repeats;
  }

  keepOnly(pass: number): void {
    const { store } = this;
    store.run('delete from words where rowid in (select number from nodes where pass != ?)', pass);
    store.run('delete from nodes where pass != ?', pass);
    store.run('delete from edges where pass != ?', pass);
  }

  entity(id: string): Entity | undefined {
    return this.store.rows<Entity>('select * from nodes where id = ?', id)[0];
  }

  relationships(id: string, most: number): Relationship[] {
    const along = (from: string, to: string): Relationship[] =>
      this.store
        .rows<Relationship['other'] & { type: string }>(
          `select type, nodes.id, name, files from edges join nodes on nodes.id = ${to}
           where ${from} = ? limit ?`,
          id,
          most,
        )
        .map(({ type, ...other }) => ({ type, isOutgoing: from === 'source', other }));
    return [...along('source', 'target'), ...along('target', 'source')].slice(0, most);
  }

  size(table: 'nodes' | 'edges'): number {
    return this.store.rows<{ size: number }>(`select count(*) as size from ${table}`)[0]?.size ?? 0;
  }

  statistics(): ReplicaStatistics {
    return {
      nodes: this.size('nodes'),
      edges: this.size('edges'),
      bytes: statSync(this.file).size,
      pulledAt: this.store.note('pulledAt'),
      isPartial: Boolean(this.store.note('position')),
    };
  }
}
