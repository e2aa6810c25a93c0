import { moveWithArrows } from "../parts/arrows.js";
import { spellDay } from "../words.js";

export function Contents({ pages, chosenId, onChoose }) {
  return (
    <ol className="pp-contents" aria-label="Contents" onKeyDown={moveWithArrows}>
      {pages.map((page) => (
        <li key={page.id}>
          <button
            type="button"
            aria-current={page.id === chosenId}
            tabIndex={page.id === chosenId ? 0 : -1}
            onClick={() => onChoose(page.id)}
          >
            <bdi>{page.heading}</bdi>
            <span className="pp-soft">
              {page.is_draft ? "Draft · " : page.kept_back && "Kept back · "}
              {spellDay(page.day, { day: "numeric", month: "short" })}
            </span>
          </button>
        </li>
      ))}
    </ol>
  );
}
