import { useContext, useEffect, useRef } from "react";
import { useRemote } from "../backend.js";
import { AppContext } from "../contexts.js";
import { moveWithArrows } from "../parts/arrows.js";
import { Problem } from "../parts/states.jsx";
import { count, spellDay } from "../words.js";

/** The arrows turn to a page and stay in the list. A click, or Enter, goes to the page. */
export function Contents({ pages, chosenId, onTurn, onRead, label = "Contents", withYears }) {
  const list = useRef(null);
  useEffect(() => {
    const row = list.current?.querySelector("[aria-current=true]");
    if (!row) return;
    const { scrollTop, clientHeight } = list.current;
    const lowest = row.offsetTop + row.offsetHeight - clientHeight;
    list.current.scrollTop = Math.min(row.offsetTop, Math.max(scrollTop, lowest));
  }, [chosenId, pages.length]);

  if (!pages.length) return null;
  const stop = pages.find(({ id }) => id === chosenId) ?? pages[0];
  return (
    <ol
      className="pp-contents"
      aria-label={label}
      ref={list}
      onKeyDown={(event) => moveWithArrows(event, (button) => onTurn(pages[button.value]))}
    >
      {pages.map((page, index) => (
        <li key={page.id}>
          <button
            type="button"
            value={index}
            aria-current={page.id === chosenId}
            tabIndex={page === stop ? 0 : -1}
            onClick={() => onRead(page)}
          >
            <bdi>{page.heading}</bdi>
            <span className="pp-soft">
              {page.is_draft ? "Draft · " : page.kept_back && "Kept back · "}
              {spellDay(page.day, {
                day: "numeric",
                month: "short",
                year: withYears || page.is_draft ? "numeric" : undefined,
              })}
            </span>
            {page.excerpt && (
              <small className="pp-soft" dir="auto">
                {page.excerpt}
              </small>
            )}
          </button>
        </li>
      ))}
    </ol>
  );
}

export function Found({ query, ...list }) {
  const { book_stamp } = useContext(AppContext).status;
  const { data, error, reload } = useRemote("/search", { typed: { query }, stamp: book_stamp });
  if (error) return <Problem onRetry={reload}>{error}</Problem>;
  return (
    <div className="pp-stack">
      <p className="pp-soft" role="status">
        {data ? summary(data) : "Looking…"}
      </p>
      <Contents label="Pages found" pages={data?.pages ?? []} withYears {...list} />
    </div>
  );
}

function summary({ total, pages }) {
  if (!total) return "No page has all of those words.";
  return `${count(total, "page")} found${pages.length < total ? `. Here are the latest ${pages.length}` : ""}.`;
}
