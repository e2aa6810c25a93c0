import { Input } from "kit";
import { useId } from "react";

export function Field({ as: Control = Input, label, hint, onChange, ...props }) {
  const id = useId();
  return (
    <div className="pp-field">
      <label htmlFor={id}>{label}</label>
      <Control
        id={id}
        dir="auto"
        aria-describedby={hint && `${id}hint`}
        onChange={(event) => onChange(event.target.value)}
        {...props}
      />
      {hint && (
        <p id={`${id}hint`} className="pp-soft">
          {hint}
        </p>
      )}
    </div>
  );
}
