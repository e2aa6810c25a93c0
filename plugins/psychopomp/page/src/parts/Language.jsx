import { useContext, useId, useRef, useState } from "react";
import { useAction } from "../backend.js";
import { AppContext } from "../contexts.js";
import { Problem } from "./states.jsx";

/** The language in which Hermes writes to someone. An empty one follows Hermes's own. */
export function Language({ label = "Their language", value, onChange, ...props }) {
  const { languages } = useContext(AppContext).status;
  const id = useId();
  return (
    <div className="pp-field">
      <label htmlFor={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.target.value)} {...props}>
        <option value="">The same as Hermes</option>
        {Object.entries(languages).map(([code, name]) => (
          <option key={code} value={code}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}

/** For a witness or a letter that is already there. A choice is saved at once. */
export function SavedLanguage({ id, name, language }) {
  const { changed } = useContext(AppContext);
  const chosen = useRef(language);
  const saving = useAction(async (call) => {
    // Arrow keys pass through several languages, faster than each can be saved.
    for (let sent; sent !== chosen.current;) {
      sent = chosen.current;
      await call("POST", "/language", { id, language: sent });
      await changed();
    }
  });
  const [shown, setShown] = useState(language);

  function choose(code) {
    setShown((chosen.current = code));
    saving.run();
  }

  return (
    <>
      <Language label={`${name} reads`} value={saving.isBusy ? shown : language} onChange={choose} />
      <Problem>{saving.error}</Problem>
    </>
  );
}
