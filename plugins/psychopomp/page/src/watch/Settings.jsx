import { Button, Checkbox } from "kit";
import { useContext, useId } from "react";
import { useAction } from "../backend.js";
import { AppContext } from "../contexts.js";
import { useMemory } from "../memory.js";
import { Field } from "../parts/Field.jsx";
import { Form } from "../parts/Form.jsx";
import { Problem } from "../parts/states.jsx";

export function Settings() {
  const { status, changed } = useContext(AppContext);
  const [edits, setEdits] = useMemory("settings");
  const id = useId();
  const values = { ...status.settings, ...edits };
  const change = (name) => (value) => setEdits((before) => ({ ...before, [name]: value }));
  const field = (name) => ({ value: String(values[name]), onChange: change(name) });

  async function save(call) {
    // A wait that Hermes could not read is shown as its default, and saving is what mends it.
    const { silence_days, grace_hours } = values;
    await call("POST", "/settings", { silence_days, grace_hours, ...edits });
    await changed("Your settings are saved.");
    setEdits(null);
  }
  const saving = useAction(save, { about: edits });

  return (
    <Form className="pp-paper pp-narrow pp-stack" aria-labelledby={id} action={saving}>
      <h2 id={id}>Settings</h2>
      <Field label="Your name" hint="As your witnesses know you." {...field("owner_name")} />
      <div className="pp-pair">
        <Field
          label="Days of silence"
          hint="Before the first check-in."
          type="number"
          {...field("silence_days")}
        />
        <Field
          label="Grace hours"
          hint="After a witness confirms, in which anyone can still stop it."
          type="number"
          {...field("grace_hours")}
        />
      </div>
      <div className="pp-choice">
        <Checkbox id={`${id}weekly`} checked={values.weekly_page} onCheckedChange={change("weekly_page")} />
        <label htmlFor={`${id}weekly`}>Offer to write a page with me each week</label>
      </div>
      <div className="pp-row">
        <Button type="submit" aria-busy={saving.isBusy}>
          Save the settings
        </Button>
        <Problem>{saving.error}</Problem>
      </div>
    </Form>
  );
}
