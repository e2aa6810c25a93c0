import { Button } from "kit";
import { useEffect, useId, useState } from "react";
import { useRemote } from "./backend.js";
import { Book } from "./book/Book.jsx";
import { AppContext } from "./contexts.js";
import { Letters } from "./letters/Letters.jsx";
import { Masthead } from "./Masthead.jsx";
import { usePlace } from "./memory.js";
import { moveWithArrows } from "./parts/arrows.js";
import { Empty, Loading, Problem } from "./parts/states.jsx";
import { Rehearsal } from "./rehearsal/Rehearsal.jsx";
import { Watch } from "./watch/Watch.jsx";
import { Witnesses } from "./witnesses/Witnesses.jsx";

const API_VERSION = 1;
const API_REVISION = 2;
const NOTICE_MS = 6000;
const CHAPTERS = { Watch, Book, Letters, Witnesses, Rehearsal };
const MISMATCH = "This page and the plugin in your Hermes are of different versions. Update them both.";
const UNKNOWN = "This page cannot tell how the watch stands just now.";

export function App() {
  const { data, error, reload } = useRemote("/status", { poll: true, firstPath: "/status/quick" });
  if (data?.api_version === API_VERSION && data.api_revision >= API_REVISION) {
    return <OpenBook status={error ? unchecked(data) : data} error={error} reload={reload} />;
  }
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

/** The last status that came, less its assurances. */
function unchecked(status) {
  return {
    ...status,
    watch: { ...status.watch, mood: "unknown", sentence: UNKNOWN },
    heading: "As it last stood",
    checklist: status.checklist.map((step) => (step.id === "watch" ? { ...step, detail: UNKNOWN } : step)),
  };
}

function OpenBook({ status, error, reload }) {
  const id = useId();
  const [place, go] = usePlace();
  const [first] = useState(status.watch.mood === "watching" ? "Book" : "Watch");
  const chapter = place.chapter ?? first;
  const [notice, setNotice] = useState(null);
  useEffect(() => {
    const timer = setTimeout(setNotice, NOTICE_MS, null);
    return () => clearTimeout(timer);
  }, [notice]);

  async function changed(text) {
    await reload();
    if (text) setNotice({ text });
  }

  const Chapter = CHAPTERS[chapter];
  return (
    <AppContext.Provider value={{ status, changed }}>
      <div className="pp-page">
        <Masthead error={error} />
        <div
          className="pp-tabs"
          role="tablist"
          aria-label="Psychopomp"
          onKeyDown={(event) => moveWithArrows(event, (tab) => tab.click())}
        >
          {Object.keys(CHAPTERS).map((name) => (
            <button
              key={name}
              id={id + name}
              type="button"
              role="tab"
              aria-selected={name === chapter}
              aria-controls={id}
              tabIndex={name === chapter ? 0 : -1}
              onClick={() => go({ chapter: name })}
            >
              {name}
            </button>
          ))}
        </div>
        <div className="pp-chapter" id={id} role="tabpanel" aria-labelledby={id + chapter}>
          <Chapter />
        </div>
        <div className="pp-notice" role="status">
          {notice && <p>{notice.text}</p>}
          {chapter !== "Watch" && <WayBack key={chapter} checklist={status.checklist} />}
        </div>
      </div>
    </AppContext.Provider>
  );
}

/** Appears when a step is finished in this chapter, while others are still to do. */
function WayBack({ checklist }) {
  const [, go] = usePlace();
  const [before] = useState(checklist);
  const isFinished = checklist.some((step, index) => step.done && !before[index].done);
  if (!isFinished || checklist.every((step) => step.done)) return null;
  return (
    <div className="pp-row">
      That step is done.
      <Button look="main" onClick={() => go({ chapter: "Watch", wants: "next step" })}>
        Back to the checklist
      </Button>
    </div>
  );
}
