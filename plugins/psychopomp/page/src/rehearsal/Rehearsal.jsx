import { Button } from "kit";
import { useAction } from "../backend.js";
import { useMemory, useWish } from "../memory.js";
import { Empty, Problem } from "../parts/states.jsx";
import { Run } from "./Run.jsx";

export function Rehearsal() {
  const [rehearsal, setRehearsal] = useMemory("rehearsal");
  const begin = useAction(async (call) =>
    setRehearsal({ ...(await call("POST", "/rehearsal")), shown: 0, turns: [] }),
  );
  useWish("a rehearsal", () => begin.run());

  const change = (parts) => setRehearsal((before) => before && { ...before, ...parts });
  if (rehearsal) return <Run {...rehearsal} onChange={change} onClose={() => setRehearsal(null)} />;
  return (
    <Empty drawing="moon" title="See the whole passage, safely">
      <p className="pp-soft">
        The real watch runs on a copy of your setup while the days fly by. You read every message, and then
        you play your witness. Nothing is sent, and no letter is opened.
      </p>
      <Button look="main" {...begin.button}>
        Rehearse it in 20 seconds
      </Button>
      <Problem>{begin.error}</Problem>
    </Empty>
  );
}
