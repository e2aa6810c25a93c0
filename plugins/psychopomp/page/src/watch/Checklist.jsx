import { Button } from "kit";
import { useContext } from "react";
import { StartPage } from "../book/StartPage.jsx";
import { PageContext } from "../contexts.js";
import { Act, AskFirst } from "../parts/actions.jsx";
import { Invite } from "../witnesses/Invite.jsx";
import { count } from "../words.js";
import { Chats } from "./Chats.jsx";

const STEPS = { here: Chats, witness: Witness, page: FirstPage, rehearse: Rehearse, watch: KeepWatch };

export function Checklist() {
  const { checklist } = useContext(PageContext).status;
  const done = checklist.filter((step) => step.done).length;
  return (
    <section className="pp-paper pp-narrow pp-checklist" aria-label="Setup">
      <header>
        <h2>{done < checklist.length ? "Five small steps" : "Everything is in place"}</h2>
        <p className="pp-label">
          {done} of {checklist.length} done
        </p>
      </header>
      <ol>
        {checklist.map(({ id, title, done }, index) => {
          const Step = STEPS[id];
          return (
            <li key={id}>
              <span className="pp-mark" role="img" aria-label={done ? "Done" : "To do"} data-done={done}>
                {done ? "✓" : index + 1}
              </span>
              <h3>{title}</h3>
              <div className="pp-stack">
                <Step done={done} />
              </div>
            </li>
          );
        })}
      </ol>
    </section>
  );
}

function Witness({ done }) {
  const { witnesses } = useContext(PageContext).status;
  const named = (...states) =>
    new Intl.ListFormat("en-GB").format(witnesses.filter((w) => states.includes(w.state)).map((w) => w.name));
  if (done) return <p className="pp-soft">Hermes can reach {named("ready")}.</p>;
  const awaited = named("invited", "accepted");
  return (
    <>
      <p className="pp-soft">
        {awaited
          ? `Waiting for ${awaited}. This step is done once their code has arrived and Hermes has answered.`
          : "Someone who would know how you are. All they need is a chat app that your Hermes is on."}
      </p>
      <Invite />
    </>
  );
}

function FirstPage({ done }) {
  const { status, open } = useContext(PageContext);
  if (done) return <p className="pp-soft">Your Book has {count(status.pages, "page")}.</p>;
  return (
    <>
      <p className="pp-soft">What you did this week, what moved you, and who you loved.</p>
      <StartPage onWrite={() => open("Book", "write")} />
    </>
  );
}

function Rehearse({ done }) {
  const { open } = useContext(PageContext);
  if (done) return <p className="pp-soft">You have seen it from beginning to end.</p>;
  return (
    <>
      <p className="pp-soft">See every message that Hermes would send. Nothing is really sent.</p>
      <div className="pp-row">
        <Button onClick={() => open("Rehearsal", "begin")}>Rehearse it in 20 seconds</Button>
      </div>
    </>
  );
}

function KeepWatch({ done }) {
  const { status, changed } = useContext(PageContext);
  const isNext = status.checklist.find((step) => !step.done)?.id === "watch";
  const post = (path, notice) => (call) => call("POST", path).then(() => changed(notice));
  return done ? (
    <div className="pp-row">
      <p className="pp-soft pp-grows">You need do nothing but live.</p>
      <AskFirst
        question="While the watch rests, Hermes will not check in and nothing can be carried."
        yes="Let it rest"
        no="Keep watching"
        perform={post("/rest", "The watch is resting.")}
      >
        Rest the watch
      </AskFirst>
    </div>
  ) : (
    <>
      <p className="pp-soft">It needs a Hermes that never sleeps. You can let it rest at any time.</p>
      <div className="pp-row">
        <Act look={isNext ? "main" : "plain"} perform={post("/watch", "Hermes is keeping watch.")}>
          Keep watch
        </Act>
      </div>
    </>
  );
}
