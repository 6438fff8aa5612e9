// Every piece of work that this browser has had open, in IndexedDB. A browser may refuse storage, and then each call fails.
import type { Work } from "./work";

export interface Draft extends Work {
  changedAt: number;
}

const table = "drafts";
const mostUntouched = 30;
let opened: Promise<IDBDatabase> | undefined;

function database(): Promise<IDBDatabase> {
  return (opened ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("tenbin");
    request.onupgradeneeded = () => request.result.createObjectStore(table, { keyPath: "id" });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error());
  }));
}

async function transact<T>(mode: IDBTransactionMode, act: (store: IDBObjectStore) => IDBRequest): Promise<T> {
  const transaction = (await database()).transaction(table, mode);
  const request = act(transaction.objectStore(table));
  // A transaction that is left to commit by itself is lost if the tab closes first.
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result as T);
    transaction.onabort = () => reject(transaction.error ?? new Error());
  });
}

export function readDraft(id: string): Promise<Draft | undefined> {
  return transact("readonly", (store) => store.get(id));
}

/** The latest first. Work that was only looked at is not listed, and is kept only as far as Back is likely to go. */
export async function listDrafts(): Promise<Draft[]> {
  const all = (await transact<Draft[]>("readonly", (store) => store.getAll())).sort((a, b) => b.changedAt - a.changedAt);
  await Promise.all(all.filter(({ isTouched }) => !isTouched).slice(mostUntouched).map(({ id }) => deleteDraft(id)));
  return all.filter(({ isTouched }) => isTouched);
}

export function writeDraft(work: Work): Promise<void> {
  return transact("readwrite", (store) => store.put({ ...work, changedAt: Date.now() }));
}

export function deleteDraft(id: string): Promise<void> {
  return transact("readwrite", (store) => store.delete(id));
}
