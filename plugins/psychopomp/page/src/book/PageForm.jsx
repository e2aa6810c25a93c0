import { Button, Textarea } from "kit";
import { useContext, useId } from "react";
import { useAction } from "../backend.js";
import { AppContext } from "../contexts.js";
import { usePlace } from "../memory.js";
import { Discard } from "../parts/Discard.jsx";
import { Field } from "../parts/Field.jsx";
import { Files } from "../parts/Files.jsx";
import { Form, moveOnWithEnter } from "../parts/Form.jsx";
import { Problem } from "../parts/states.jsx";
import { Unsent } from "../parts/Unsent.jsx";
import { yearOf } from "../words.js";
import { Clash, Gone } from "./Clash.jsx";
import { Photo } from "./Leaf.jsx";
import { isChanged, keptFiles, rebased, send, useWriting } from "./writing.js";

export function PageForm() {
  const { status, changed } = useContext(AppContext);
  const { form, setForm, current } = useWriting();
  const [, go] = usePlace();
  const headingId = useId();
  const { base, obstacle } = form;

  // The form is read afresh, because an answer to an obstacle changes it and then saves at once.
  async function save(call, sent = current()) {
    try {
      const { page } = await send(call, sent);
      await changed(sent.base.id ? "Your changes are saved." : "The page is in your Book.");
      go({ year: yearOf(page.day), pageId: page.id, query: "", view: "page", wants: "the page" });
      setForm(null);
    } catch (error) {
      const { reason, page } = error.refusal ?? {};
      if (reason === "gone") return setForm({ ...sent, obstacle: { reason } });
      if (reason !== "clash") throw error;
      const merged = rebased(sent, page);
      if (merged.clashes.length) return setForm({ ...sent, obstacle: { reason, page } });
      setForm(merged.form);
      await save(call, merged.form);
    }
  }
  const saving = useAction(save, { name: "saving the page", about: form });

  function saveAs(next) {
    setForm({ ...next, obstacle: null });
    saving.run();
  }

  function close() {
    saving.forget();
    go(base.id ? { wants: "the page" } : { view: null, wants: "the contents" });
    setForm(null);
  }

  const change = (name) => (value) =>
    setForm(
      (before) => before && { ...before, [name]: typeof value === "function" ? value(before[name]) : value },
    );
  const field = (name) => ({ value: form[name], onChange: change(name) });
  const stored = keptFiles(form).map((file, index) => ({
    name: `${file.is_photo ? "Photo" : "Voice note"} ${index + 1}`,
    picture: file.is_photo && <Photo pageId={base.id} file={file} alt="" />,
    remove: () => change("dropped")([...form.dropped, file.id]),
  }));
  const lost = [...new Set(form.lost)].filter((name) => !form.uploads.some((file) => file.name === name));
  const Obstacle = { clash: Clash, gone: Gone }[obstacle?.reason];
  return (
    <Form
      className="pp-paper pp-narrow pp-stack"
      aria-labelledby={headingId}
      action={saving}
      onKeyDown={moveOnWithEnter}
    >
      <h2 id={headingId}>{base.id ? "Edit this page" : "A page of your life"}</h2>
      <Field label="Title (optional)" autoFocus limit={status.limits.name} {...field("title")} />
      <Field
        as={Textarea}
        label="Your page"
        hint="What did you do? What moved you? Who did you love, and what are you grateful for?"
        rows={12}
        limit={status.limits.text}
        {...field("text")}
      />
      <div className="pp-pair">
        <Field label="Its day" type="date" max={status.today} {...field("date")} />
      </div>
      <Problem>
        {lost.length > 0 &&
          `The reload dropped ${lost.join(", ")}. Add ${lost.length > 1 ? "them" : "it"} again.`}
      </Problem>
      <Files uploads={form.uploads} onChange={change("uploads")} stored={stored} />
      {Obstacle ? (
        <Obstacle form={form} page={obstacle.page} onSave={saveAs} onDiscard={close} />
      ) : (
        <div className="pp-row">
          <Button look="main" type="submit" aria-busy={saving.isBusy}>
            {saving.isBusy ? "Saving…" : base.id ? "Save" : "Add to my Book"}
          </Button>
          {!saving.isBusy && <Discard hasWords={isChanged(form)} onDiscard={close} />}
          <Unsent words={form.text}>{saving.error}</Unsent>
        </div>
      )}
    </Form>
  );
}
