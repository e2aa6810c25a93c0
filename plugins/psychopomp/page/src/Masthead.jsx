import { useContext } from "react";
import { AppContext } from "./contexts.js";
import { Act } from "./parts/actions.jsx";
import { Drawing } from "./parts/Drawing.jsx";
import { Problem } from "./parts/states.jsx";

export function Masthead({ error }) {
  const { status, changed } = useContext(AppContext);
  const { phase, mood, sentence, can_say_here } = status.watch;

  async function sayHere(call) {
    await call("POST", phase === "carried" ? "/watch" : "/alive");
    await changed("Thank you. The count has begun afresh.");
  }

  return (
    <header className="pp-masthead">
      <Drawing name="sprig" />
      <h1>
        {status.name ? (
          <>
            <i>The Book of</i> <bdi>{status.name}</bdi>
          </>
        ) : (
          "Your Book"
        )}
      </h1>
      <p className={`pp-sentence pp-${mood}`} role="status">
        {sentence}
      </p>
      {can_say_here && (
        <Act look="main" perform={sayHere}>
          I am here
        </Act>
      )}
      <Problem>{error && `${error} What you see may be out of date.`}</Problem>
      {status.warnings.map((warning) => (
        <Problem key={warning}>{warning}</Problem>
      ))}
    </header>
  );
}
