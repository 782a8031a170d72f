// What the user has made, in IndexedDB. A tab writes over only what it has read or written itself. Whatever else it
// finds in its place, be it damaged, of a later release or from another tab, it first moves to a key of its own.

import { type IDBPDatabase, openDB } from "idb";

import { tell, warn } from "./notice";

const STORES = ["games", "drawings"] as const;
const VERSION = 1;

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
  private readonly seen = new Map<string, string>();
  private readonly channel: BroadcastChannel;

  constructor(
    private readonly store: (typeof STORES)[number],
    private readonly isWhole: (data: unknown) => data is T,
  ) {
    this.channel = new BroadcastChannel(`excover ${store}`);
  }

  private unpack(id: string, stored: unknown): Saved<T> | undefined {
    const { version, updated, data } = (stored ?? {}) as Partial<Envelope>;
    if (version === VERSION && typeof updated === "number" && this.isWhole(data)) return { id, updated, data };
    const why = typeof version === "number" && version > VERSION ? "is from a later release" : "is damaged";
    warn(`One of your saved ${this.store} ${why}. It was not opened, and is kept as it is.`);
    return undefined;
  }

  private read(id: string): Promise<unknown> {
    return withDatabase<unknown>((database) => database.get(this.store, id));
  }

  private accept(id: string, stored: unknown): T | undefined {
    const saved = stored === undefined ? undefined : this.unpack(id, stored);
    if (saved) this.seen.set(id, (stored as Envelope).stamp);
    return saved?.data;
  }

  /** Reads a save, so that this tab may go on with it. */
  async open(id: string): Promise<T | undefined> {
    return this.accept(id, await this.read(id));
  }

  /** The saves that can be opened, the latest first. */
  async list(): Promise<Saved<T>[]> {
    const all = await withDatabase((database) => {
      const { store } = database.transaction(this.store);
      return Promise.all([store.getAllKeys() as Promise<string[]>, store.getAll()]);
    });
    const saves = all?.[0].flatMap((id, index) => this.unpack(id, all[1][index]) ?? []) ?? [];
    return saves.sort((one, other) => other.updated - one.updated);
  }

  async save(id: string, data: T): Promise<void> {
    const [expected, stamp] = [this.seen.get(id), newId()];
    this.seen.set(id, stamp);
    await withDatabase(async (database) => {
      const { store, done } = database.transaction(this.store, "readwrite");
      const envelope: Envelope = { version: VERSION, stamp, updated: Date.now(), data };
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
      if (old?.stamp && old.stamp === this.seen.get(id)) await store.put({ ...old, data }, id);
    });
  }

  /** Deletes a save, and offers for a while to bring it back. */
  async remove({ id, data }: Omit<Saved<T>, "updated">, restored?: () => unknown): Promise<void> {
    await withDatabase((database) => database.delete(this.store, id));
    tell("Deleted.", { label: "Undo", run: () => this.save(id, data).then(restored) });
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
