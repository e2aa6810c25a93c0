import { Button } from "kit";
import { useId } from "react";
import { Discard } from "../parts/Discard.jsx";
import { spellDay } from "../words.js";
import { asNew, rebased } from "./writing.js";

/** The page was changed elsewhere, in the same place as here. */
export function Clash({ form, page, onSave, onDiscard }) {
  const id = useId();
  return (
    <div className="pp-question" role="alertdialog" aria-labelledby={id}>
      <p id={id}>This page was changed elsewhere while you were writing. Nothing has been overwritten.</p>
      <div className="pp-pair pp-versions">
        <Version name="Yours" {...form} />
        <Version name="Now in your Book" {...page} date={page.day} />
      </div>
      <div className="pp-row">
        <Button look="main" autoFocus onClick={() => onSave(asNew(form))}>
          Keep both, as two pages
        </Button>
        <Button onClick={() => onSave(rebased(form, page).form)}>Keep only mine</Button>
        <Discard hasWords onDiscard={onDiscard}>
          Keep only the other
        </Discard>
      </div>
    </div>
  );
}

function Version({ name, title, date, text }) {
  return (
    <section aria-label={name} tabIndex={0}>
      <p className="pp-label">{name}</p>
      <p className="pp-soft">
        <bdi>{title || "No title"}</bdi>
        {date && `, ${spellDay(date, { dateStyle: "long" })}`}
      </p>
      <p className="pp-prose" dir="auto">
        {text}
      </p>
    </section>
  );
}

export function Gone({ form, onSave, onDiscard }) {
  const id = useId();
  return (
    <div className="pp-question" role="alertdialog" aria-labelledby={id}>
      <p id={id}>
        This page was deleted elsewhere while you were writing
        {form.base.files.length > 0 && ", with the files that it had"}. Your words are still here.
      </p>
      <div className="pp-row">
        <Button look="main" autoFocus onClick={() => onSave(asNew(form))}>
          Save it as a new page
        </Button>
        <Discard hasWords onDiscard={onDiscard} />
      </div>
    </div>
  );
}
