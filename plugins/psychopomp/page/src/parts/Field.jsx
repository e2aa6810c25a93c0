import { Input } from "kit";
import { useContext, useId } from "react";
import { LockContext } from "../contexts.js";

const NEARLY = 0.9;

/** `limit` is the most characters that the plugin takes. Nothing is cut off: the field says so as it nears. */
export function Field({ as: Control = Input, label, hint, limit, onChange, ...props }) {
  const id = useId();
  const left = limit && props.value.length > limit * NEARLY ? limit - [...props.value].length : null;
  return (
    <div className="pp-field">
      <label htmlFor={id}>{label}</label>
      <Control
        id={id}
        dir="auto"
        readOnly={useContext(LockContext)}
        aria-describedby={hint && `${id}hint`}
        aria-invalid={left < 0 || undefined}
        onChange={(event) => onChange(event.target.value)}
        {...props}
      />
      {left !== null && <Room left={left} limit={limit} />}
      {hint && (
        <p id={`${id}hint`} className="pp-soft">
          {hint}
        </p>
      )}
    </div>
  );
}

function Room({ left, limit }) {
  const [amount, most] = [Math.abs(left), limit].map((number) => number.toLocaleString("en-GB"));
  return left < 0 ? (
    <p className="pp-problem" role="alert">
      This is too long by {amount}: the limit is {most} characters.
    </p>
  ) : (
    <p className="pp-soft">
      There is room for {amount} more of {most} characters.
    </p>
  );
}
