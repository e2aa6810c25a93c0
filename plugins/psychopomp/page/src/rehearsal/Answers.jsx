import { Button } from "kit";
import { useContext, useRef, useState } from "react";
import { useAction } from "../backend.js";
import { AppContext } from "../contexts.js";
import { Field } from "../parts/Field.jsx";
import { Form } from "../parts/Form.jsx";
import { Problem } from "../parts/states.jsx";
import { Note, notesOf } from "./Note.jsx";

const FIRST = "Answer as they might: with the code, FINE, WAIT, or anything at all.";

/** The owner answers as their witness, and the plugin says what the real watch would do. */
export function PlayWitness({ run, witness, code, turns, onTurn, onClose }) {
  const { changed } = useContext(AppContext);
  const [typed, setTyped] = useState("");
  const isSilent = useRef(false);
  const last = turns.at(-1) ?? { code, sentence: FIRST };
  const send = useAction(async (call) => {
    const words = isSilent.current ? "" : typed.trim();
    const said = [...turns.map((turn) => turn.words), words];
    const answer = await call("POST", "/rehearsal/answer", { run, said }).finally(
      () => (isSilent.current = false),
    );
    await changed();
    onTurn({ ...answer, words });
    if (words) setTyped("");
  });

  function sayNothing() {
    isSilent.current = true;
    send.run();
  }

  return (
    <Form className="pp-paper pp-stack pp-turn" action={send}>
      <h3>
        Now you are <bdi>{witness}</bdi>
      </h3>
      <p className="pp-soft">{last.sentence}</p>
      <div className="pp-row pp-inline-form">
        <Field label="The code, or another answer" autoFocus value={typed} onChange={setTyped} />
        <Button look="main" type="submit">
          Send
        </Button>
      </div>
      <div className="pp-row">
        {last.code && (
          <Button look="quiet" onClick={() => setTyped(last.code)}>
            Type the code for me
          </Button>
        )}
        <Button look="quiet" onClick={sayNothing}>
          Let time pass
        </Button>
        <Button look="quiet" onClick={onClose}>
          Stop here
        </Button>
        <Problem>{send.error}</Problem>
      </div>
    </Form>
  );
}

export function Turn({ witness, words, reply, day, messages }) {
  const notes = [
    ...(reply ? [{ role: "witness", to: witness, text: reply }] : []),
    ...notesOf({ day, messages }),
  ];
  return (
    <section className="pp-stack pp-passage">
      <p className="pp-answer">
        <bdi>{witness}</bdi>
        {words ? (
          <>
            : <bdi>{words}</bdi>
          </>
        ) : (
          " says nothing."
        )}
      </p>
      {notes.map((note, index) => (
        <Note key={index} {...note} order={index} />
      ))}
    </section>
  );
}
