import { useContext, useState } from "react";
import { HostContext } from "./contexts.js";

/** What has been typed but not sent, by profile. It outlives a view, and is never written to storage. */
export class Unsaved {
  #profiles = new Map();

  of(profile) {
    if (!this.#profiles.has(profile)) this.#profiles.set(profile, {});
    return this.#profiles.get(profile);
  }

  get hasWords() {
    return [...this.#profiles.values()].some(({ letter, page }) => letter?.words || page?.text);
  }
}

/** Like useState, but the value is still there after a visit to another view. */
export function useUnsaved(name) {
  const { unsaved } = useContext(HostContext);
  const [value, setValue] = useState(unsaved[name]);
  return [value, (next) => setValue((unsaved[name] = next))];
}
