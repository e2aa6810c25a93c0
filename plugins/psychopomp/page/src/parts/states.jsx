import { Button } from "kit";
import { Drawing } from "./Drawing.jsx";

/** One of the plugin's messages, in which backticks mark a command. */
export function Message({ children }) {
  return children
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

/** `offer` is a button that helps. */
export function Problem({ onRetry, offer, children }) {
  if (!children) return null;
  return (
    <div className="pp-problem" role="alert">
      <p>
        <Message>{children}</Message>
      </p>
      {onRetry && <Button onClick={onRetry}>Try again</Button>}
      {offer}
    </div>
  );
}

export function Loading({ children }) {
  return (
    <p className="pp-loading" role="status">
      {children}
    </p>
  );
}

export function Empty({ drawing, title, children }) {
  return (
    <div className="pp-empty">
      <Drawing name={drawing} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}
