// What the user has made, in IndexedDB. A tab writes over only what it has read or written itself. Whatever else it
// finds in its place, be it damaged, of a later release or from another tab, it first moves to a key of its own.

import { type IDBPDatabase, openDB } from "idb";

import { tell, warn } from "./notice";
import { recall, remember } from "./preferences";

const STORES = ["games", "drawings"] as const;
/** The latest version of the records in each store. */
const LATEST = { games: 2, drawings: 2 };

interface Envelope {
  version: number;
  /** Differs from one write to the next. */
  stamp: string;
  updated: number;
  data: unknown;
}

export interface Saved<T> {
  id: string;
  updated: number;
  data: T;
}

/** A record that can't be opened. */
export interface Unreadable {
  id: string;
  why: "is damaged" | "is from a later release";
}

export const newId = (): string => Date.now().toString(36) + Math.random().toString(36).slice(2, 10);

let database: Promise<IDBPDatabase> | undefined;
let warned = false;

/** Gives nothing, and says so once, if the browser refuses. */
async function withDatabase<R>(work: (database: IDBPDatabase) => Promise<R>): Promise<R | undefined> {
  try {
    database ??= openDB("excover", 1, {
      upgrade: (fresh) => STORES.forEach((store) => fresh.createObjectStore(store)),
      terminated: () => (database = undefined),
    });
    return await work(await database);
  } catch (error) {
    if (!warned) warn(`Your work can't be saved in this browser (${String(error)}).`);
    warned = true;
    return undefined;
  }
}

export class Saves<T> {
  /** For each id, the stamp of the record that this tab last read or wrote, and the object that it then had in hand. */
  private readonly seen = new Map<string, { stamp: string; data: T }>();
  private readonly channel: BroadcastChannel;

  constructor(
    private readonly store: (typeof STORES)[number],
    private readonly isWhole: (data: unknown) => data is T,
    /** The earliest version that can hold the data, so that earlier releases open all that they can. */
    private readonly versionOf: (data: T) => number = () => 1,
  ) {
    this.channel = new BroadcastChannel(`excover ${store}`);
  }

  private unpack(id: string, stored: unknown): Saved<T> | Unreadable {
    const { version, updated, data } = (stored ?? {}) as Partial<Envelope>;
    const isLater = typeof version === "number" && version > LATEST[this.store];
    const isReadable = !isLater && this.isWhole(data) && version === this.versionOf(data);
    if (isReadable && typeof updated === "number") return { id, updated, data };
    return { id, why: isLater ? "is from a later release" : "is damaged" };
  }

  /** The ids of the unreadable records that the user has been told of. */
  private reported(): string[] {
    return recall(`unreadable ${this.store}`)?.split("\n") ?? [];
  }

  private report({ id, why }: Unreadable): void {
    remember(`unreadable ${this.store}`, [...new Set([...this.reported(), id])].join("\n"));
    // A move may put a good record in its place before the button is pressed.
    const discard = async () => "why" in this.unpack(id, await this.read(id)) && this.discard(id);
    const text = `One of your saved ${this.store} ${why}. It was not opened, and is kept as it is.`;
    warn(text, why === "is damaged" ? { label: "Delete it", run: discard } : undefined);
  }

  private read(id: string): Promise<unknown> {
    return withDatabase<unknown>((database) => database.get(this.store, id));
  }

  private accept(id: string, stored: unknown): T | undefined {
    const saved = stored === undefined ? undefined : this.unpack(id, stored);
    if (saved && "data" in saved) {
      this.seen.set(id, { stamp: (stored as Envelope).stamp, data: saved.data });
      return saved.data;
    }
    this.seen.delete(id);
    if (saved) this.report(saved);
    return undefined;
  }

  /** Reads a save, so that this tab may go on with it. */
  async open(id: string): Promise<T | undefined> {
    return this.accept(id, await this.read(id));
  }

  /** The saves that can be opened, the latest first, and the records that can't. */
  async contents(): Promise<{ readable: Saved<T>[]; unreadable: Unreadable[] }> {
    const all = await withDatabase((database) => {
      const { store } = database.transaction(this.store);
      return Promise.all([store.getAllKeys() as Promise<string[]>, store.getAll()]);
    });
    const records = all?.[0].map((id, index) => this.unpack(id, all[1][index])) ?? [];
    const readable = records.filter((record) => "data" in record).sort((one, other) => other.updated - one.updated);
    return { readable, unreadable: records.filter((record) => "why" in record) };
  }

  /** The saves that can be opened, the latest first. The user is told of each of the others once. */
  async list(): Promise<Saved<T>[]> {
    const [{ readable, unreadable }, reported] = [await this.contents(), this.reported()];
    for (const record of unreadable) if (!reported.includes(record.id)) this.report(record);
    return readable;
  }

  async save(id: string, data: T): Promise<void> {
    const [expected, stamp] = [this.seen.get(id)?.stamp, newId()];
    this.seen.set(id, { stamp, data });
    await withDatabase(async (database) => {
      const { store, done } = database.transaction(this.store, "readwrite");
      const envelope: Envelope = { version: this.versionOf(data), stamp, updated: Date.now(), data };
      const keep = (old?: Envelope | null) =>
        old === undefined || (expected && old?.stamp === expected) ? undefined : store.put(old, `${id} ${stamp}`);
      await Promise.all([store.get(id).then(keep), store.put(envelope, id), done]);
      this.channel.postMessage(id);
    });
  }

  /** Saves a change that is not worth a copy of its own: only over what this tab has seen, and without telling others. */
  async update(id: string, data: T): Promise<void> {
    await withDatabase(async (database) => {
      const { store } = database.transaction(this.store, "readwrite");
      const old = (await store.get(id)) as Envelope | null | undefined;
      if (old?.stamp && old.stamp === this.seen.get(id)?.stamp) await store.put({ ...old, data }, id);
    });
  }

  /** Deletes a record, and returns a function that puts it back: under its id, or beside what has taken its place. */
  private async take(id: string): Promise<() => Promise<void>> {
    const record = await withDatabase(async (database) => {
      const { store } = database.transaction(this.store, "readwrite");
      return (await Promise.all([store.get(id) as Promise<unknown>, store.delete(id)]))[0];
    });
    return () =>
      withDatabase(async (database) => {
        const { store } = database.transaction(this.store, "readwrite");
        if (record !== undefined) await store.put(record, (await store.count(id)) > 0 ? `${id} ${newId()}` : id);
      });
  }

  /** Deletes a save, and offers for a while to bring it back. That never costs what was saved in the meantime. */
  async remove({ id, data }: Omit<Saved<T>, "updated">, restored?: () => unknown): Promise<void> {
    const putBack = await this.take(id);
    // If this tab has gone on working with the same object, that holds all that the record did, and more.
    const restore = () => (this.seen.get(id)?.data === data ? this.save(id, data) : putBack());
    tell("Deleted.", { label: "Undo", run: () => restore().then(restored) });
  }

  /** The same for a record that can't be opened. */
  async discard(id: string): Promise<void> {
    tell("Deleted.", { label: "Undo", run: await this.take(id) });
  }

  /** Calls `changed` with what another tab writes to the save that is open here. */
  watch(openHere: () => string | undefined, changed: (data: T) => void): void {
    const catchUp = async (id: string) => {
      const before = this.seen.get(id);
      const stored = await this.read(id);
      // A move made here in the meantime has already put that version aside.
      const data = id === openHere() && before === this.seen.get(id) ? this.accept(id, stored) : undefined;
      if (data) changed(data);
    };
    this.channel.addEventListener("message", ({ data: id }: MessageEvent<string>) => {
      if (id === openHere()) void catchUp(id);
    });
  }
}
