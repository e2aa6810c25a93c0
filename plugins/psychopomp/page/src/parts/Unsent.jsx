import { Copy } from "./actions.jsx";
import { Problem } from "./states.jsx";

/** Why a form was not saved, and a way to take its words elsewhere. */
export function Unsent({ words, children }) {
  return <Problem offer={words.trim() && <Copy text={words}>Copy my words</Copy>}>{children}</Problem>;
}
