import { Button } from "kit";
import { spellDay } from "../words.js";

const THURSDAY = 3;

export function Year({ year, chosenId, onChoose, onTurn }) {
  // A week belongs to the month of its Thursday, as it does to that day's year.
  const months = Map.groupBy(year.weeks, (week) => spellDay(week.monday, { month: "long" }, THURSDAY));
  const written = year.weeks.filter((week) => week.pages.length).length;
  const earlier = year.years.findLast((other) => other < year.year);
  const later = year.years.find((other) => other > year.year);
  return (
    <section className="pp-year" aria-label="The year in weeks">
      <header className="pp-row">
        <h2>{year.year}</h2>
        <p className="pp-soft pp-grows">
          {written} of {year.weeks.length} weeks written
        </p>
        {earlier && (
          <Button look="quiet" onClick={() => onTurn(earlier)}>
            ‹ {earlier}
          </Button>
        )}
        {later && (
          <Button look="quiet" onClick={() => onTurn(later)}>
            {later} ›
          </Button>
        )}
      </header>
      <ol>
        {[...months].map(([month, weeks]) => (
          <li key={month}>
            <p className="pp-label">{month}</p>
            {weeks.map((week) => (
              <Week key={week.number} {...week} chosenId={chosenId} onChoose={onChoose} />
            ))}
          </li>
        ))}
      </ol>
    </section>
  );
}

function Week({ number, monday, pages, when, chosenId, onChoose }) {
  const title = `Week ${number}, beginning ${spellDay(monday, { day: "numeric", month: "long" })}`;
  const props = { className: `pp-week pp-${when}`, title };
  if (!pages.length) return <span {...props} />;
  const index = pages.indexOf(chosenId);
  // The keyboard reaches the same pages through the contents, in one tab stop.
  return (
    <button
      type="button"
      tabIndex={-1}
      aria-current={index >= 0}
      onClick={() => onChoose(pages[(index + 1) % pages.length])}
      {...props}
    />
  );
}
