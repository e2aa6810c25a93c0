import { useEffect, useId, useState } from "react";
import { useRemote } from "./backend.js";
import { Book } from "./book/Book.jsx";
import { PageContext } from "./contexts.js";
import { Letters } from "./letters/Letters.jsx";
import { Masthead } from "./Masthead.jsx";
import { moveWithArrows } from "./parts/arrows.js";
import { Empty, Loading, Problem } from "./parts/states.jsx";
import { Rehearsal } from "./rehearsal/Rehearsal.jsx";
import { Watch } from "./watch/Watch.jsx";
import { Witnesses } from "./witnesses/Witnesses.jsx";

const API_VERSION = 1;
const NOTICE_MS = 6000;
const CHAPTERS = { Watch, Book, Letters, Witnesses, Rehearsal };
const MISMATCH = "This page and the plugin in your Hermes are of different versions. Update them both.";

export function Page() {
  const { data, error, reload } = useRemote("/status", { poll: true });
  if (data?.api_version === API_VERSION) return <OpenBook status={data} error={error} reload={reload} />;
  return (
    <div className="pp-page">
      {data || error ? (
        <Empty drawing="book" title="Your Book cannot be opened just now">
          <Problem onRetry={reload}>{error || MISMATCH}</Problem>
        </Empty>
      ) : (
        <Loading>Opening your Book…</Loading>
      )}
    </div>
  );
}

function OpenBook({ status, error, reload }) {
  const id = useId();
  const [{ chapter, intent }, setPlace] = useState({
    chapter: status.watch.phase === "watching" ? "Book" : "Watch",
  });
  const [notice, setNotice] = useState(null);
  useEffect(() => {
    const timer = setTimeout(setNotice, NOTICE_MS, null);
    return () => clearTimeout(timer);
  }, [notice]);

  const open = (chapter, intent) => setPlace({ chapter, intent });
  async function changed(text) {
    await reload();
    if (text) setNotice({ text });
  }

  const Chapter = CHAPTERS[chapter];
  return (
    <PageContext.Provider value={{ status, changed, open }}>
      <div className="pp-page">
        <Masthead error={error} />
        <div className="pp-tabs" role="tablist" aria-label="Psychopomp" onKeyDown={moveWithArrows}>
          {Object.keys(CHAPTERS).map((name) => (
            <button
              key={name}
              id={id + name}
              type="button"
              role="tab"
              aria-selected={name === chapter}
              aria-controls={id}
              tabIndex={name === chapter ? 0 : -1}
              onClick={() => open(name)}
            >
              {name}
            </button>
          ))}
        </div>
        <div className="pp-chapter" id={id} role="tabpanel" aria-labelledby={id + chapter}>
          <Chapter intent={intent} />
        </div>
        <div className="pp-notice" role="status">
          {notice && <p>{notice.text}</p>}
        </div>
      </div>
    </PageContext.Provider>
  );
}
