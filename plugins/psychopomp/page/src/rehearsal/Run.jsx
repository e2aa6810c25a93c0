import { Button } from "kit";
import { useEffect, useRef, useState } from "react";
import { land, reveal } from "../parts/focus.js";
import { Empty } from "../parts/states.jsx";
import { PlayWitness, Turn } from "./Answers.jsx";
import { Note, notesOf } from "./Note.jsx";

const ENDINGS = {
  carried: "And here you are, with pages still to write",
  watching: "And so it all begins again",
};

export function Run({ days, run, witness, code, notes, shown, turns, onChange, onClose }) {
  const [isPaused, setPaused] = useState(false);
  const last = turns.at(-1);
  const ending = ENDINGS[last?.phase];
  const isPassing = shown < days.length;
  useEffect(() => {
    if (!isPassing || isPaused) return;
    const timer = setTimeout(onChange, days[shown].seconds * 1000, { shown: shown + 1 });
    return () => clearTimeout(timer);
  }, [shown, isPaused]);

  const past = days.slice(0, shown + 1);
  const sent = past.flatMap(notesOf);
  const end = useRef(null);
  useEffect(() => {
    reveal(end.current);
  }, [sent.length, isPassing]);
  const log = useRef(null);
  useEffect(() => {
    if (ending) land(log.current.lastElementChild);
  }, [ending]);

  return (
    <div className="pp-narrow pp-stack pp-run">
      <header className="pp-calendar pp-stack">
        <div className="pp-row">
          <h2>Day {(last ?? past.at(-1)).day}</h2>
          <p className="pp-label pp-grows">Only a rehearsal</p>
          {isPassing && (
            <>
              <Button look="quiet" autoFocus onClick={() => setPaused(!isPaused)}>
                {isPaused ? "Go on" : "Pause"}
              </Button>
              <Button look="quiet" onClick={() => onChange({ shown: days.length })}>
                Skip ahead
              </Button>
            </>
          )}
        </div>
        <div className="pp-days" aria-hidden="true">
          {days.map(({ day, messages }, index) => (
            <i key={day} data-past={index <= shown} data-eventful={messages.length > 0} />
          ))}
        </div>
      </header>
      <p className="pp-soft">{notes.join(" ")}</p>
      <div className="pp-stack" role="log" aria-label="Messages" ref={log}>
        {sent.length === 0 && (
          <p className="pp-loading">The days go by, and Hermes does not hear from you.</p>
        )}
        {sent.map((note, index) => (
          <Note key={index} {...note} />
        ))}
        {turns.map((turn, index) => (
          <Turn key={index} witness={witness} {...turn} />
        ))}
      </div>
      {ending ? (
        <Empty drawing="book" title={ending}>
          <p className="pp-soft">{last.sentence} Nothing was sent, and your letters are still sealed.</p>
          <Button onClick={onClose}>Close the rehearsal</Button>
        </Empty>
      ) : (
        !isPassing && (
          <PlayWitness
            {...{ run, witness, code, turns, onClose }}
            onTurn={(turn) => onChange({ turns: [...turns, turn] })}
          />
        )
      )}
      <div ref={end} />
    </div>
  );
}
