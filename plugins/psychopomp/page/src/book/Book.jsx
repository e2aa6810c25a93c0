import { Button } from "kit";
import { useContext, useEffect, useRef, useState } from "react";
import { useRemote } from "../backend.js";
import { PageContext } from "../contexts.js";
import { reveal } from "../parts/reveal.js";
import { Empty, Loading, Problem } from "../parts/states.jsx";
import { useUnsaved } from "../unsaved.js";
import { Contents } from "./Contents.jsx";
import { OpenPage } from "./OpenPage.jsx";
import { BLANK_PAGE, PageForm } from "./PageForm.jsx";
import { Download, Preview } from "./Preview.jsx";
import { StartPage } from "./StartPage.jsx";
import { Year } from "./Year.jsx";

export function Book({ intent }) {
  const { status, changed } = useContext(PageContext);
  const [number, setNumber] = useState(null);
  const { data: year, error, reload } = useRemote(number ? `/year/${number}` : "/year", { poll: true });
  const [chosenId, setChosenId] = useState(null);
  const [isPreviewing, setPreviewing] = useState(false);
  const [writing, setWriting] = useUnsaved("page");
  const recto = useRef(null);
  useEffect(() => {
    if (intent === "write" && !writing) setWriting(BLANK_PAGE);
  }, []);

  // The page stays open, though adding a draft moves it in the list.
  async function pageChanged(id, notice) {
    setChosenId(id);
    await reload();
    await changed(notice);
  }

  async function saved(page) {
    if (!writing.id) setNumber(null);
    await pageChanged(page.id, writing.id ? "Your changes are saved." : "The page is in your Book.");
    setWriting(null);
  }

  function choose(id) {
    setChosenId(id);
    // In one column the page lies below the list, out of sight.
    if (recto.current.offsetLeft === recto.current.parentElement.offsetLeft) reveal(recto.current);
  }

  if (writing) {
    return <PageForm page={writing} onChange={setWriting} onSaved={saved} onClose={() => setWriting(null)} />;
  }
  if (isPreviewing) return <Preview onClose={() => setPreviewing(false)} />;
  if (!year)
    return error ? <Problem onRetry={reload}>{error}</Problem> : <Loading>Turning the pages…</Loading>;

  const pages = [...year.pages, ...year.drafts].toReversed();
  const page = pages.find(({ id }) => id === chosenId) ?? pages[0];
  const start = <StartPage onWrite={() => setWriting(BLANK_PAGE)} />;
  return (
    <div className="pp-spread">
      <div className="pp-stack pp-roomy">
        <Year year={year} chosenId={page?.id} onChoose={choose} onTurn={setNumber} />
        {page && start}
        {page && <Contents pages={pages} chosenId={page.id} onChoose={choose} />}
        {status.pages > 0 && (
          <div className="pp-row">
            <Button onClick={() => setPreviewing(true)}>Preview the Book</Button>
            <Download look="quiet" />
          </div>
        )}
      </div>
      <div ref={recto}>
        {page ? (
          <OpenPage key={page.id} page={page} onEdit={setWriting} onChanged={pageChanged} />
        ) : (
          <div className="pp-paper pp-blank">
            <Empty
              drawing="book"
              title={status.pages ? "A new year, still unwritten" : "The first page is yours"}
            >
              <p className="pp-soft">A few lines are enough. Next week, there will be a few more.</p>
              {start}
            </Empty>
          </div>
        )}
      </div>
    </div>
  );
}
