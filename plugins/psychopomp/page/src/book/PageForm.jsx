import { Button, Textarea } from "kit";
import { useId } from "react";
import { useAction } from "../backend.js";
import { Discard } from "../parts/Discard.jsx";
import { Field } from "../parts/Field.jsx";
import { Problem } from "../parts/states.jsx";

export const BLANK_PAGE = { id: null, title: "", text: "", saved: { title: "", text: "" } };

export function PageForm({ page, onChange, onSaved, onClose }) {
  const headingId = useId();
  const { id, title, text, saved } = page;
  const field = (name) => ({ value: page[name], onChange: (value) => onChange({ ...page, [name]: value }) });
  const save = useAction(async (call) => {
    const answer = await call(id ? "PATCH" : "POST", id ? `/pages/${id}` : "/pages", { title, text });
    await onSaved(answer.page);
  });
  return (
    <form className="pp-paper pp-narrow pp-stack" aria-labelledby={headingId} {...save.form}>
      <h2 id={headingId}>{id ? "Edit this page" : "A page of your life"}</h2>
      <Field label="Title (optional)" autoFocus {...field("title")} />
      <Field
        as={Textarea}
        label="Your page"
        hint="What did you do? What moved you? Who did you love, and what are you grateful for?"
        rows={12}
        {...field("text")}
      />
      <div className="pp-row">
        <Button look="main" type="submit">
          {id ? "Save" : "Add to my Book"}
        </Button>
        <Discard hasWords={title !== saved.title || text !== saved.text} onDiscard={onClose} />
        <Problem>{save.error}</Problem>
      </div>
    </form>
  );
}
