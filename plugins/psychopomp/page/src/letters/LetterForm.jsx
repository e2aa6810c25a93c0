import { Button, Checkbox, Textarea } from "kit";
import { useContext, useId, useState } from "react";
import { useAction } from "../backend.js";
import { PageContext } from "../contexts.js";
import { Question } from "../parts/actions.jsx";
import { Discard } from "../parts/Discard.jsx";
import { Field } from "../parts/Field.jsx";
import { Problem } from "../parts/states.jsx";
import { CONFIDENTIAL_WINDOW } from "../words.js";

export const BLANK_LETTER = { to: "", subject: "", channel: "", fallback: true, words: "" };

export function LetterForm({ letter, onChange, onClose }) {
  const { status, changed } = useContext(PageContext);
  const id = useId();
  const [route, setRoute] = useState("");
  const [hasDeclined, setDeclined] = useState(false);
  const { words, ...envelope } = { ...letter, fallback: letter.fallback || !letter.channel.trim() };

  // The question about sealing lapses as soon as the letter changes.
  const edit = (name) => (value) => {
    setRoute("");
    setDeclined(false);
    onChange({ ...letter, [name]: value });
  };
  const field = (name) => ({ value: letter[name], onChange: edit(name) });

  const check = useAction(async (call) => {
    if (!words.trim()) throw new Error("The letter is empty.");
    setRoute((await call("POST", "/letters/check", envelope)).route);
  });

  function keepWriting() {
    setRoute("");
    setDeclined(true);
  }

  async function seal(call) {
    const sealed = await call("POST", "/letters", { ...envelope, words });
    await changed(`Your letter to ${sealed.envelope.to} is sealed.`);
    onClose();
  }

  return (
    <form className="pp-paper pp-narrow pp-stack pp-letter" aria-labelledby={id} {...check.form}>
      <h2 id={id}>{CONFIDENTIAL_WINDOW}</h2>
      <div className="pp-pair">
        <Field label="To" autoFocus {...field("to")} />
        <Field label="On the envelope (optional, not sealed)" {...field("subject")} />
      </div>
      {/* Some spelling checkers and translators send what they see to their makers. */}
      <Field
        as={Textarea}
        label="Your letter"
        rows={11}
        spellCheck={false}
        translate="no"
        {...field("words")}
      />
      <Field
        label="Their chat (optional)"
        hint="Such as telegram:12345, or a witness’s name. Without one, your witness passes it on."
        list={`${id}chats`}
        {...field("channel")}
      />
      <datalist id={`${id}chats`}>
        {status.witnesses.map(
          (witness) => witness.address && <option key={witness.id} value={witness.name} />,
        )}
      </datalist>
      {letter.channel.trim() && (
        <div className="pp-choice">
          <Checkbox id={`${id}fallback`} checked={letter.fallback} onCheckedChange={edit("fallback")} />
          <label htmlFor={`${id}fallback`}>If that chat fails for a day, give the letter to my witness</label>
        </div>
      )}
      {route ? (
        <Question yes="Seal it" no="Keep writing" perform={seal} onClose={keepWriting}>
          Once it is sealed, you cannot read it again. {route}
        </Question>
      ) : (
        <div className="pp-row">
          <Button look="main" type="submit" autoFocus={hasDeclined}>
            Seal the letter
          </Button>
          <Discard hasWords={Boolean(words.trim())} onDiscard={onClose} />
          <Problem>{check.error}</Problem>
        </div>
      )}
    </form>
  );
}
