// The index on disk: SQLite, with a row for each file. It can always be built again.
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import { dataFolder } from '../../workspace/places.ts';

/** Raise it when the same file would be indexed differently. */
const VERSION = 1;

const SCHEMA = `
  pragma busy_timeout = 30000;
  pragma journal_mode = wal;
  pragma synchronous = normal;
  pragma secure_delete = fast;
  pragma foreign_keys = on;
  create table if not exists notes (key text primary key, value);`;

const CODE_TABLES = `
  create table if not exists files (
    id integer primary key autoincrement, path text unique, stamp text, digest text, length, symbols);
  create table if not exists terms (id integer primary key references files on delete cascade, whole);
  create table if not exists details (
    id integer primary key references files on delete cascade, outline, passages, extents, calls);`;

/** VS Code's Node warns that the module is experimental as it loads, which no user can act on. */
function loadSqlite(): typeof import('node:sqlite') {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule('node:sqlite');
  } finally {
    process.emitWarning = emitWarning;
  }
}

export const indexFile = (root: string): string =>
  join(dataFolder(root), 'graph', `code-${VERSION}.db`);

/** Tells whether a file may have changed. Undefined when it is gone. */
export function stampOf(path: string): string | undefined {
  try {
    const { size, mtimeMs, ctimeMs } = statSync(path);
    return `${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return undefined;
  }
}

export function discardIndex(file: string): void {
  for (const ending of ['', '-wal', '-shm']) rmSync(file + ending, { force: true });
}

export class Store {
  private readonly database: DatabaseSync;
  private readonly statements = new Map<string, StatementSync>();

  constructor(file: string, tables = CODE_TABLES) {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    this.database = new (loadSqlite().DatabaseSync)(file);
    try {
      this.database.exec(SCHEMA + tables);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  private prepared(sql: string): StatementSync {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  rows<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }

  /** Gives the id of a row that it inserted. */
  run(sql: string, ...values: SQLInputValue[]): number {
    const statement = this.prepared(sql);
    // A full-text table leaves ids behind that are too large for a number.
    statement.setReadBigInts(true);
    return Number(statement.run(...values).lastInsertRowid);
  }

  transaction<Result>(work: () => Result, kind: 'immediate' | 'deferred' = 'immediate'): Result {
    this.database.exec(`begin ${kind}`);
    try {
      const result = work();
      this.database.exec('commit');
      return result;
    } catch (error) {
      if (this.database.isTransaction) this.database.exec('rollback');
      throw error;
    }
  }

  note<Value = string>(key: string): Value | undefined {
    return this.rows<{ value: Value }>('select value from notes where key = ?', key)[0]?.value;
  }

  setNote(key: string, value: SQLInputValue): void {
    this.run('insert or replace into notes values (?, ?)', key, value);
  }

  close(): void {
    this.database.close();
  }
}
