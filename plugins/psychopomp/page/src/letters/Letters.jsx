import { Button } from "kit";
import { useContext } from "react";
import { AppContext } from "../contexts.js";
import { useMemory } from "../memory.js";
import { AskFirst } from "../parts/actions.jsx";
import { Drawing } from "../parts/Drawing.jsx";
import { SavedLanguage } from "../parts/Language.jsx";
import { Empty } from "../parts/states.jsx";
import { StillHeld } from "../watch/Kit.jsx";
import { count, spellDay, spellMoment } from "../words.js";
import { Address } from "./Address.jsx";
import { blankLetter, LetterForm } from "./LetterForm.jsx";

export function Letters() {
  const { envelopes } = useContext(AppContext).status;
  const [letter, setLetter] = useMemory("letter");
  if (letter) return <LetterForm />;
  return (
    <>
      <Empty drawing="letter" title={envelopes.length ? "Your sealed letters" : "Is there something to say?"}>
        <p className="pp-soft">
          A letter written here never passes through the model. It is encrypted as you seal it, and opened
          only to be delivered.
        </p>
        <Button look="main" onClick={() => setLetter(blankLetter())}>
          Write a letter
        </Button>
      </Empty>
      {envelopes.length > 0 && (
        <ul className="pp-envelopes" aria-label="Envelopes">
          {envelopes.map((envelope) => (
            <Envelope key={envelope.id} {...envelope} />
          ))}
        </ul>
      )}
    </>
  );
}

function Envelope(envelope) {
  const { id, to, subject, route, sealed_at, carried_at, day, files, language } = envelope;
  const { changed } = useContext(AppContext);
  return (
    <li className="pp-stack">
      <div className="pp-envelope pp-paper">
        <svg className="pp-flap" viewBox="0 0 100 30" preserveAspectRatio="none" aria-hidden="true">
          <path d="M0 0L50 30L100 0" />
        </svg>
        <span className="pp-seal">
          <Drawing name="sprig" />
        </span>
        <h3>
          <i>For</i> <bdi>{to}</bdi>
        </h3>
        {subject && <p dir="auto">{subject}</p>}
        {day && <p className="pp-soft">For {spellDay(day, { dateStyle: "long" })}</p>}
        {files > 0 && <p className="pp-soft">With {count(files, "file")}</p>}
        <p className="pp-label">
          {carried_at ? `Carried ${spellMoment(carried_at)}` : `Sealed ${spellMoment(sealed_at)}`}
        </p>
      </div>
      <p className="pp-soft">{route}</p>
      {!carried_at && <Address {...envelope} />}
      {!carried_at && <SavedLanguage id={id} name={to} language={language} />}
      <div className="pp-row pp-centred">
        <AskFirst
          aria-label={`Withdraw the letter to ${to}`}
          question={
            <>
              The letter will be destroyed here, unread. This cannot be undone.
              <StillHeld id={id} />
            </>
          }
          yes="Withdraw it"
          perform={(call) => call("DELETE", `/letters/${id}`).then(() => changed("The letter is withdrawn."))}
        >
          Withdraw
        </AskFirst>
      </div>
    </li>
  );
}
