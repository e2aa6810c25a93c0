import { Button } from "kit";
import { useContext, useRef } from "react";
import { StartPage } from "../book/StartPage.jsx";
import { AppContext } from "../contexts.js";
import { usePlace, useWish } from "../memory.js";
import { Act, AskFirst } from "../parts/actions.jsx";
import { land } from "../parts/focus.js";
import { Detail } from "../parts/Standing.jsx";
import { Invite } from "../witnesses/Invite.jsx";
import { TestWitnesses } from "../witnesses/Witnesses.jsx";
import { Chats } from "./Chats.jsx";
import { Kit } from "./Kit.jsx";

const STEPS = {
  here: Chats,
  witness: Witness,
  page: FirstPage,
  rehearse: Rehearse,
  watch: KeepWatch,
  kit: Kit,
};

export function Checklist() {
  const { checklist, heading } = useContext(AppContext).status;
  const list = useRef(null);
  useWish("next step", () =>
    land(list.current.children[checklist.findIndex((step) => !step.done)] ?? list.current),
  );
  const done = checklist.filter((step) => step.done).length;
  return (
    <section className="pp-paper pp-narrow pp-checklist" aria-label="Setup">
      <header>
        <h2>{heading}</h2>
        <p className="pp-label">
          {done} of {checklist.length} done
        </p>
      </header>
      <ol ref={list}>
        {checklist.map(({ id, title, done, detail }, index) => {
          const Step = STEPS[id];
          return (
            <li key={id}>
              <span className="pp-mark" role="img" aria-label={done ? "Done" : "To do"} data-done={done}>
                {done ? "✓" : index + 1}
              </span>
              <h3>{title}</h3>
              <div className="pp-stack">
                <Step done={done} detail={detail} />
              </div>
            </li>
          );
        })}
      </ol>
    </section>
  );
}

function Witness({ done, detail }) {
  return (
    <>
      <Detail>{detail}</Detail>
      {!done && <TestWitnesses />}
      {!done && <Invite />}
    </>
  );
}

function FirstPage({ done, detail }) {
  return (
    <>
      <Detail>{detail}</Detail>
      {!done && <StartPage />}
    </>
  );
}

function Rehearse({ done, detail }) {
  const [, go] = usePlace();
  return (
    <>
      <Detail>{detail}</Detail>
      {!done && (
        <div className="pp-row">
          <Button onClick={() => go({ chapter: "Rehearsal", wants: "a rehearsal" })}>
            Rehearse it in 20 seconds
          </Button>
        </div>
      )}
    </>
  );
}

function KeepWatch({ done, detail }) {
  const { status, changed } = useContext(AppContext);
  const isNext = status.checklist.find((step) => !step.done)?.id === "watch";
  const post = (path) => (call) => call("POST", path).then(() => changed());
  return (
    <>
      <Detail>{detail}</Detail>
      <div className="pp-row">
        {!done && (
          <Act look={isNext ? "main" : "plain"} perform={post("/watch")}>
            Keep watch
          </Act>
        )}
        {done && (
          <AskFirst
            question="While the watch rests, Hermes will not check in and nothing can be carried."
            yes="Let it rest"
            no="Keep watching"
            perform={post("/rest")}
          >
            Rest the watch
          </AskFirst>
        )}
      </div>
    </>
  );
}
