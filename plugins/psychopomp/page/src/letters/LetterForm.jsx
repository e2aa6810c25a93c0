import { Button, Checkbox, Textarea } from "kit";
import { useContext, useId, useState } from "react";
import { LONG_PATIENCE_MS, newRequestKey, useAction, useRemote } from "../backend.js";
import { AppContext } from "../contexts.js";
import { useMemory } from "../memory.js";
import { Question } from "../parts/actions.jsx";
import { Discard } from "../parts/Discard.jsx";
import { Field } from "../parts/Field.jsx";
import { asSent, Files } from "../parts/Files.jsx";
import { Form, moveOnWithEnter } from "../parts/Form.jsx";
import { Language } from "../parts/Language.jsx";
import { Message } from "../parts/states.jsx";
import { Unsent } from "../parts/Unsent.jsx";
import { CONFIDENTIAL_WINDOW } from "../words.js";

export function blankLetter() {
  return {
    to: "",
    subject: "",
    channel: "",
    day: "",
    language: "",
    fallback: true,
    own_card: null,
    words: "",
    uploads: [],
    request: newRequestKey(),
  };
}

export function LetterForm() {
  const { status, changed } = useContext(AppContext);
  const [letter, setLetter] = useMemory("letter");
  const id = useId();
  const [question, setQuestion] = useState(null);
  const { words, uploads, request, ...envelope } = {
    ...letter,
    fallback: letter.fallback || !letter.channel.trim(),
  };
  const hasWords = Boolean(words.trim() || uploads.length);

  const check = useAction(
    async (call) => {
      sealing.forget();
      if (!hasWords) throw refusal("The letter is empty.");
      if ([...words].length > status.limits.text) throw refusal("The letter is too long to seal.");
      setQuestion({ letter, route: (await call("POST", "/letters/check", envelope)).route });
    },
    { about: letter },
  );

  const sealing = useAction(
    async (call) => {
      const body = { ...envelope, words, request, files: asSent(uploads) };
      const sealed = await call("POST", "/letters", body, uploads.length ? LONG_PATIENCE_MS : undefined);
      await changed(`Your letter to ${sealed.envelope.to} is sealed.`);
      setLetter(null);
    },
    { name: "sealing the letter", about: letter },
  );

  function close() {
    sealing.forget();
    setLetter(null);
  }

  const isLocked = check.isBusy || sealing.isBusy;
  const change = (name) => (value) =>
    setLetter(
      (before) => before && { ...before, [name]: typeof value === "function" ? value(before[name]) : value },
    );
  const field = (name) => ({ value: letter[name], onChange: change(name) });
  const problem = <Unsent words={words}>{check.error || sealing.error}</Unsent>;
  return (
    <Form
      className="pp-paper pp-narrow pp-stack pp-letter"
      aria-labelledby={id}
      action={check}
      isLocked={isLocked}
      onKeyDown={moveOnWithEnter}
    >
      <h2 id={id}>{CONFIDENTIAL_WINDOW}</h2>
      <div className="pp-pair">
        <Field label="To" autoFocus limit={status.limits.name} {...field("to")} />
        <Field
          label="On the envelope (optional, not sealed)"
          limit={status.limits.name}
          {...field("subject")}
        />
      </div>
      {/* Some spelling checkers and translators send what they see to their makers. */}
      <Field
        as={Textarea}
        label="Your letter"
        rows={11}
        spellCheck={false}
        translate="no"
        limit={status.limits.text}
        {...field("words")}
      />
      <div className="pp-pair">
        <Field
          label="Their chat (optional)"
          hint="Such as telegram:12345, or a witness’s name."
          list={`${id}chats`}
          {...field("channel")}
        />
        <Field
          label="Not before this day (optional)"
          hint="Such as a birthday, years from now."
          type="date"
          min={status.today}
          {...field("day")}
        />
        <Language label="The language of Hermes’s greeting" disabled={isLocked} {...field("language")} />
      </div>
      <datalist id={`${id}chats`}>
        {status.witnesses.map(
          (witness) => witness.address && <option key={witness.id} value={witness.name} />,
        )}
      </datalist>
      {letter.channel.trim() && (
        <div className="pp-choice">
          <Checkbox
            id={`${id}fallback`}
            checked={letter.fallback}
            onCheckedChange={(value) => isLocked || change("fallback")(value)}
          />
          <label htmlFor={`${id}fallback`}>If that chat fails for a day, give the letter to my witness</label>
        </div>
      )}
      <div className="pp-choice">
        <Checkbox
          id={`${id}own`}
          checked={letter.own_card ?? !envelope.fallback}
          onCheckedChange={(value) => isLocked || change("own_card")(value)}
        />
        <label htmlFor={`${id}own`}>In a kit, only a card of their own opens it</label>
      </div>
      <Route {...envelope} />
      <Files takesDocuments uploads={uploads} onChange={change("uploads")} />
      {/* The question lapses as soon as the letter changes. */}
      {question?.letter === letter ? (
        <Question
          yes="Seal it"
          no="Keep writing"
          action={sealing}
          problem={problem}
          onClose={() => setQuestion({ isDeclined: true })}
        >
          Once it is sealed, you cannot read it again. <Message>{question.route}</Message>
        </Question>
      ) : (
        <div className="pp-row">
          <Button look="main" type="submit" aria-busy={isLocked} autoFocus={question?.isDeclined}>
            Seal the letter
          </Button>
          {!isLocked && <Discard hasWords={hasWords} onDiscard={close} />}
          {problem}
        </div>
      )}
    </Form>
  );
}

function refusal(message) {
  return Object.assign(new Error(message), { refusal: { message } });
}

/** How the letter would travel, or what is wrong with its address, while it is still being written. */
function Route({ to, channel, day, fallback }) {
  const { data, error } = useRemote("/letters/check", {
    typed: { to: to.trim() || "them", channel, day, fallback },
  });
  return (
    <p className={error ? "pp-soft pp-route pp-fails" : "pp-soft pp-route"} role="status">
      <Message>{error || data?.route || ""}</Message>
    </p>
  );
}
