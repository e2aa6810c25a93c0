import { useRef } from "react";
import { HostContext } from "./contexts.js";
import { useKeptFocus } from "./parts/focus.js";
import base from "./styles/base.css";
import book from "./styles/book.css";
import letters from "./styles/letters.css";
import page from "./styles/page.css";
import rehearsal from "./styles/rehearsal.css";
import touch from "./styles/touch.css";
import watch from "./styles/watch.css";

const STYLES = [touch, base, page, watch, book, letters, rehearsal].join("");

/** Gives the page, or a card, its host and its styles. */
export function Surface({ host, className = "", children }) {
  const root = useRef(null);
  useKeptFocus(root);
  return (
    <HostContext.Provider value={host}>
      <div className={`pp pp-in-${host.name} ${className}`} lang="en" ref={root}>
        <style>{STYLES}</style>
        {children}
      </div>
    </HostContext.Provider>
  );
}
