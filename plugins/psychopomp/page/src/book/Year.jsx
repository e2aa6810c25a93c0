import { Button } from "kit";
import { useContext } from "react";
import { AppContext } from "../contexts.js";
import { moveWithArrows } from "../parts/arrows.js";
import { spellDay, yearOf } from "../words.js";
import { useWriting } from "./writing.js";

const THURSDAY = 3;

export function Year({ year, chosenId, onRead, onTurn }) {
  const thisYear = yearOf(useContext(AppContext).status.today);
  const { begin } = useWriting();
  // A week belongs to the month of its Thursday.
  const months = Map.groupBy(year.weeks, (week) => spellDay(week.monday, { month: "short" }, THURSDAY));
  const written = year.weeks.filter((week) => week.pages.length).length;
  const years = [...new Set([...year.years, year.year])].sort();
  const earlier = years.findLast((other) => other < year.year) ?? year.year - 1;
  const later = years.find((other) => other > year.year);
  const stop =
    year.weeks.find(({ pages }) => pages.includes(chosenId)) ??
    year.weeks.findLast(({ when }) => when !== "future");

  function choose({ pages, day }) {
    if (!pages.length) return begin({ date: day });
    onRead({ id: pages[(pages.indexOf(chosenId) + 1) % pages.length], day });
  }

  return (
    <section className="pp-year" aria-label="The year in weeks">
      <header className="pp-row">
        <h2>
          <select
            aria-label="Year"
            value={year.year}
            onChange={(event) => onTurn(Number(event.target.value))}
          >
            {span(earlier < years[0] ? earlier : years[0], Math.max(thisYear, years.at(-1))).map((number) => (
              <option key={number}>{number}</option>
            ))}
          </select>
        </h2>
        <Button look="quiet" onClick={() => onTurn(earlier)}>
          ‹ {earlier}
        </Button>
        {later && (
          <Button look="quiet" onClick={() => onTurn(later)}>
            {later} ›
          </Button>
        )}
      </header>
      <p className="pp-soft">
        {written} of {year.weeks.length} weeks written. Choose an empty one to write it.
      </p>
      <ol onKeyDown={moveWithArrows}>
        {[...months].map(([month, weeks]) => (
          <li key={month}>
            <p className="pp-label">{month}</p>
            {weeks.map((week) => (
              <Week
                key={week.number}
                {...week}
                chosenId={chosenId}
                isStop={week === stop}
                onChoose={() => choose(week)}
              />
            ))}
          </li>
        ))}
      </ol>
    </section>
  );
}

function span(first, last) {
  return Array.from({ length: last - first + 1 }, (_, index) => last - index);
}

function Week({ number, monday, pages, when, chosenId, isStop, onChoose }) {
  const week = `${number}, beginning ${spellDay(monday, { day: "numeric", month: "long" })}`;
  if (when === "future" && !pages.length) return <span className="pp-week pp-future" />;
  return (
    <button
      type="button"
      className={`pp-week pp-${when}`}
      title={pages.length ? `Week ${week}` : `Write week ${week}`}
      data-written={pages.length > 0}
      tabIndex={isStop ? 0 : -1}
      aria-current={pages.includes(chosenId)}
      onClick={onChoose}
    />
  );
}
