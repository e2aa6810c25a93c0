import { Drawing } from "../parts/Drawing.jsx";
import { spellDay } from "../words.js";

const DRAWINGS = { book: "book", letter: "letter", check_in: "checkIns", request: "lantern" };
const LONGEST_WAIT = 6;

export function notesOf({ day, messages }) {
  return messages.map((message) => ({ ...message, day }));
}

/** A message that Hermes would send. Those that arrive together appear in their `order`. */
export function Note({ day, kind, role, to, address, text, envelope, waited_for, order = 0 }) {
  const cargo =
    kind === "book" ? "Your Book" : kind === "letter" && `Your letter to ${envelope}, still sealed`;
  const when = waited_for ? spellDay(waited_for, { dateStyle: "long" }) : day && `day ${day}`;
  return (
    <article className="pp-note" data-role={role} style={{ "--pp-order": Math.min(order, LONGEST_WAIT) }}>
      <Drawing name={DRAWINGS[kind] ?? "sprig"} />
      <div className="pp-paper">
        <header>
          <h3>
            To <bdi>{to}</bdi>
          </h3>
          <p className="pp-soft">{[address, when].filter(Boolean).join(" · ")}</p>
        </header>
        <p className="pp-said" dir="auto">
          {text}
        </p>
        {cargo && <p className="pp-cargo">{cargo}</p>}
      </div>
    </article>
  );
}
