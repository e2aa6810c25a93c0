import { Button } from "kit";
import { useContext, useRef } from "react";
import { useRemote } from "../backend.js";
import { AppContext } from "../contexts.js";
import { useMemory, usePlace, useWish } from "../memory.js";
import { Field } from "../parts/Field.jsx";
import { land } from "../parts/focus.js";
import { Empty, Loading, Problem } from "../parts/states.jsx";
import { yearOf } from "../words.js";
import { Contents, Found } from "./Contents.jsx";
import { OpenPage } from "./OpenPage.jsx";
import { PageForm } from "./PageForm.jsx";
import { Download, Preview } from "./Preview.jsx";
import { StartPage } from "./StartPage.jsx";
import { Year } from "./Year.jsx";

export function Book() {
  const [form] = useMemory("page");
  const [{ view }, go] = usePlace();
  if (form) return <PageForm />;
  return view === "preview" ? (
    <Preview onClose={() => go({ view: null, wants: "the contents" })} />
  ) : (
    <Spread />
  );
}

/** The contents beside a page. A narrow window has room for one of them, and `view` says which. */
function Spread() {
  const { status } = useContext(AppContext);
  const [place, go] = usePlace();
  const { query = "", view } = place;
  const number = place.year ?? yearOf(status.today);
  const { data: year, error, isCurrent, reload } = useRemote(`/year/${number}`, { stamp: status.book_stamp });
  const shownId = useRef(null);
  const verso = useRef(null);
  const recto = useRef(null);
  useWish("the page", () => land(recto.current), isCurrent && Boolean(year));
  useWish(
    "the contents",
    () => land(verso.current.querySelector(".pp-contents [aria-current=true]") ?? verso.current),
    Boolean(year),
  );

  const problem = <Problem onRetry={reload}>{error}</Problem>;
  if (!year) return error ? problem : <Loading>Turning the pages…</Loading>;

  const pages = [...year.pages, ...year.drafts.filter(({ day }) => yearOf(day) === year.year)];
  // The open page stays while another year is on its way.
  const wanted = year.year === number ? place.pageId : shownId.current;
  const page = pages.find(({ id }) => id === wanted) ?? pages.at(-1);
  shownId.current = page?.id;
  const turn = ({ id, day }) => go({ year: yearOf(day), pageId: id });
  const read = ({ id, day }) => go({ year: yearOf(day), pageId: id, view: "page", wants: "the page" });
  const list = { chosenId: page?.id, onTurn: turn, onRead: read };
  const row = [year.before, ...pages, year.after];
  const at = row.indexOf(page);
  return (
    <div className="pp-spread" data-view={page && view === "page" ? "page" : "contents"}>
      <div className="pp-verso pp-stack pp-roomy" ref={verso}>
        {problem}
        {status.pages > 0 && (
          <Field label="Search your pages" type="search" value={query} onChange={(query) => go({ query })} />
        )}
        {query.trim() ? (
          <Found query={query} {...list} />
        ) : (
          <>
            {page && <StartPage year={year.year} />}
            <Year
              year={year}
              chosenId={page?.id}
              onRead={read}
              onTurn={(year) => go({ year, pageId: null })}
            />
            <Contents pages={[...year.pages, ...year.drafts].toReversed()} {...list} />
          </>
        )}
        {status.pages > 0 && (
          <div className="pp-row">
            <Button onClick={() => go({ view: "preview" })}>Preview the Book</Button>
            <Download look="quiet" />
          </div>
        )}
      </div>
      <section className="pp-recto pp-stack" aria-label="The open page" ref={recto}>
        {page ? (
          <>
            <nav className="pp-row pp-turning" aria-label="Pages">
              <Button look="quiet" onClick={() => go({ view: null, wants: "the contents" })}>
                Contents
              </Button>
              <Turn to={row[at - 1]} onTurn={turn}>
                Previous
              </Turn>
              <Turn to={row[at + 1]} onTurn={turn}>
                Next
              </Turn>
            </nav>
            <OpenPage key={page.id} page={page} />
          </>
        ) : (
          <div className="pp-paper pp-blank">
            <Empty
              drawing="book"
              title={status.pages ? `${year.year} is still unwritten` : "The first page is yours"}
            >
              <p className="pp-soft">A few lines are enough. Next week, there will be a few more.</p>
              <StartPage year={year.year} />
            </Empty>
          </div>
        )}
      </section>
    </div>
  );
}

/** At the Book's end it stays where it is, and so keeps the focus. */
function Turn({ to, onTurn, children }) {
  return (
    <Button look="quiet" aria-disabled={!to} onClick={() => to && onTurn(to)}>
      {children}
    </Button>
  );
}
