import { Button } from "kit";
import { useContext, useEffect, useRef, useState } from "react";
import { useAction } from "../backend.js";
import { PageContext } from "../contexts.js";
import { Field } from "../parts/Field.jsx";
import { reveal } from "../parts/reveal.js";
import { Empty, Problem } from "../parts/states.jsx";
import { Note, notesOf } from "./Note.jsx";

export function Run({ days, witness, code, notes, onClose }) {
  const [shown, setShown] = useState(0);
  const [isPaused, setPaused] = useState(false);
  const [passage, setPassage] = useState(null);
  const isPassing = shown < days.length;
  useEffect(() => {
    if (!isPassing || isPaused) return;
    const timer = setTimeout(setShown, days[shown].seconds * 1000, shown + 1);
    return () => clearTimeout(timer);
  }, [shown, isPaused]);

  const past = days.slice(0, shown + 1);
  const sent = past.flatMap(notesOf);
  const end = useRef(null);
  useEffect(() => {
    reveal(end.current);
  }, [sent.length, isPassing]);

  return (
    <div className="pp-narrow pp-stack pp-run">
      <header className="pp-calendar pp-stack">
        <div className="pp-row">
          <h2>Day {(passage ?? past.at(-1)).day}</h2>
          <p className="pp-label pp-grows">Only a rehearsal</p>
          {isPassing && (
            <>
              <Button look="quiet" autoFocus onClick={() => setPaused(!isPaused)}>
                {isPaused ? "Go on" : "Pause"}
              </Button>
              <Button look="quiet" onClick={() => setShown(days.length)}>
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
      <div className="pp-stack" role="log" aria-label="Messages">
        {sent.length === 0 && (
          <p className="pp-loading">The days go by, and Hermes does not hear from you.</p>
        )}
        {sent.map((note, index) => (
          <Note key={index} {...note} />
        ))}
        {passage && <Passage witness={witness} {...passage} />}
      </div>
      {passage ? (
        <Empty drawing="book" title="And here you are, with pages still to write">
          <p className="pp-soft">That was all of it. Nothing was sent, and your letters are still sealed.</p>
          <Button onClick={onClose}>Close the rehearsal</Button>
        </Empty>
      ) : (
        !isPassing && <PlayWitness witness={witness} code={code} onConfirmed={setPassage} onClose={onClose} />
      )}
      <div ref={end} />
    </div>
  );
}

function PlayWitness({ witness, code, onConfirmed, onClose }) {
  const { changed } = useContext(PageContext);
  const [typed, setTyped] = useState("");
  const send = useAction(async (call) => {
    onConfirmed({ ...(await call("POST", "/rehearsal/confirm", { code: typed })), typed });
    await changed();
  });
  return (
    <form className="pp-paper pp-stack pp-turn" {...send.form}>
      <h3>
        Now you are <bdi>{witness}</bdi>
      </h3>
      <p className="pp-soft">Hermes would wait here for as long as it takes. Only the code moves it on.</p>
      <div className="pp-row pp-inline-form">
        <Field label="The code" placeholder="PSY-" autoFocus value={typed} onChange={setTyped} />
        <Button look="main" type="submit">
          Send the code
        </Button>
      </div>
      <div className="pp-row">
        <Button look="quiet" onClick={() => setTyped(code)}>
          Type it for me
        </Button>
        <Button look="quiet" onClick={onClose}>
          Stop here
        </Button>
        <Problem>{send.error}</Problem>
      </div>
    </form>
  );
}

function Passage({ witness, typed, reply, day, messages }) {
  const start = useRef(null);
  useEffect(() => {
    start.current.focus({ preventScroll: true });
    reveal(start.current);
  }, []);
  const notes = [{ role: "witness", to: witness, text: reply }, ...notesOf({ day, messages })];
  return (
    <div className="pp-stack pp-passage" ref={start} tabIndex={-1}>
      <p className="pp-answer">
        <bdi>{witness}</bdi>: <code>{typed}</code>
      </p>
      {notes.map((note, index) => (
        <Note key={index} {...note} order={index} />
      ))}
    </div>
  );
}
