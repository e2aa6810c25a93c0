import { useContext, useEffect, useSyncExternalStore } from "react";
import { HostContext } from "./contexts.js";

// Only these reach the tab's session storage, and so outlive a reload. A letter or a code never may.
const THROUGH_A_RELOAD = ["place", "page", "order"];

/** What the page remembers of one profile: where its reader was, and what they have not yet sent. */
class Memory {
  #values = new Map();
  #listeners = new Set();
  #prefix;

  constructor(profile) {
    this.#prefix = `psychopomp/${profile ?? ""}/`;
    for (const name of THROUGH_A_RELOAD) {
      whereAllowed(() => this.#values.set(name, JSON.parse(sessionStorage.getItem(this.#prefix + name))));
    }
  }

  get(name) {
    return this.#values.get(name) ?? null;
  }

  set(name, value) {
    value ? this.#values.set(name, value) : this.#values.delete(name);
    if (THROUGH_A_RELOAD.includes(name)) whereAllowed(() => this.#store(this.#prefix + name, value));
    this.#listeners.forEach((listener) => listener());
  }

  #store(key, value) {
    // Files that are still to be sent would not fit, so only their names are kept.
    const lost = [...(value?.lost ?? []), ...(value?.uploads ?? []).map(({ name }) => name)];
    const text = JSON.stringify(lost.length ? { ...value, lost } : value, (name, part) =>
      name === "uploads" ? [] : part,
    );
    value ? sessionStorage.setItem(key, text) : sessionStorage.removeItem(key);
  }

  subscribe = (listener) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };
}

function whereAllowed(useStorage) {
  try {
    useStorage();
  } catch {
    // A browser may forbid storage. The window's own memory still holds everything.
  }
}

export class Memories {
  #profiles = new Map();

  of(profile) {
    if (!this.#profiles.has(profile)) this.#profiles.set(profile, new Memory(profile));
    return this.#profiles.get(profile);
  }

  get hasUnsent() {
    const forms = [...this.#profiles.values()].flatMap((memory) => [
      memory.get("letter"),
      memory.get("page"),
    ]);
    const hasCards = [...this.#profiles.values()].some((memory) =>
      memory.get("cards")?.some((card) => !card.isTaken),
    );
    return hasCards || forms.some((form) => form?.words || form?.text || form?.uploads.length);
  }
}

/** Like useState, but shared by name, and still there after a visit to another view. */
export function useMemory(name) {
  const { memory } = useContext(HostContext);
  const value = useSyncExternalStore(memory.subscribe, () => memory.get(name));
  return [value, (next) => memory.set(name, typeof next === "function" ? next(memory.get(name)) : next)];
}

/** Where the reader is: { chapter, year, pageId, query, view, wants }. `go` changes the parts that it is given. */
export function usePlace() {
  const [place, setPlace] = useMemory("place");
  return [place ?? {}, (parts) => setPlace((before) => ({ ...before, ...parts }))];
}

/** Runs `grant` once the view is drawn, if the move that led here asked for it with `wants`. */
export function useWish(wish, grant, isReady = true) {
  const [{ wants }, go] = usePlace();
  useEffect(() => {
    if (wants !== wish || !isReady) return;
    go({ wants: null });
    grant();
  }, [wants, isReady]);
}
