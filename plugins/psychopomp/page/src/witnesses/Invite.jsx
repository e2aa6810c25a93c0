import { Button } from "kit";
import { useContext, useRef } from "react";
import { useAction } from "../backend.js";
import { AppContext } from "../contexts.js";
import { useMemory, usePlace, useWish } from "../memory.js";
import { Copy } from "../parts/actions.jsx";
import { Field } from "../parts/Field.jsx";
import { land } from "../parts/focus.js";
import { Form } from "../parts/Form.jsx";
import { Language } from "../parts/Language.jsx";
import { Message, Problem } from "../parts/states.jsx";

/** The plugin gives an invitation once. Each is shown for as long as it is the one that would work. */
export function useInvitations() {
  const { status, changed } = useContext(AppContext);
  const [given, setGiven] = useMemory("invitations");
  const [, go] = usePlace();
  const works = ({ id, invitation }) =>
    status.witnesses.some((w) => w.id === id && w.state === "invited" && w.invitation === invitation);

  async function invite(call, name, owner_name = "", language = "") {
    const invitation = await call("POST", "/witnesses", { name, owner_name, language });
    setGiven((before) => [invitation, ...(before ?? []).filter(({ id }) => id !== invitation.id)]);
    await changed();
    go({ wants: `invitation ${invitation.id}` });
  }

  return { invitations: (given ?? []).filter(works), invite };
}

export function Invite() {
  const { status } = useContext(AppContext);
  const { invitations, invite } = useInvitations();
  const [names, setNames] = useMemory("names");
  const { name = "", owner = "", language = "" } = names ?? {};
  const action = useAction(
    (call) => invite(call, name, status.name ? "" : owner, language).then(() => setNames(null)),
    {
      about: JSON.stringify([names, status.name]),
    },
  );
  return (
    <>
      <Form className="pp-row pp-inline-form" action={action}>
        {!status.name && (
          <Field
            label="Your own name, as they know you"
            value={owner}
            onChange={(owner) => setNames({ ...names, owner })}
          />
        )}
        <Field label="Your witness’s name" value={name} onChange={(name) => setNames({ ...names, name })} />
        <Language value={language} onChange={(language) => setNames({ ...names, language })} />
        <Button type="submit">Invite</Button>
        <Problem>{action.error}</Problem>
      </Form>
      {invitations.map((invitation) => (
        <Invitation key={invitation.id} {...invitation} />
      ))}
    </>
  );
}

function Invitation({ id, name, message, notes }) {
  const section = useRef(null);
  useWish(`invitation ${id}`, () => land(section.current));
  return (
    <section className="pp-invitation pp-stack" aria-label={`Invitation for ${name}`} ref={section}>
      <p className="pp-label">
        Send this to <bdi>{name}</bdi> yourself
      </p>
      <blockquote dir="auto">{message}</blockquote>
      {notes.map((note) => (
        <p className="pp-soft" key={note}>
          <Message>{note}</Message>
        </p>
      ))}
      <div className="pp-row">
        <Copy look="main" text={message}>
          Copy the message
        </Copy>
      </div>
    </section>
  );
}
