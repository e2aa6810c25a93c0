import { Message } from "./states.jsx";

/** How a chat or a witness stands, and how their last test went, in the plugin's own words. */
export function Standing({ sentence, is_failing, test }) {
  return (
    <div className="pp-soft" role="status">
      <p className={is_failing ? "pp-fails" : undefined}>
        <Message>{sentence}</Message>
      </p>
      {test && <p>{test}</p>}
    </div>
  );
}

export function Detail({ children }) {
  return (
    <p className="pp-soft">
      <Message>{children}</Message>
    </p>
  );
}
