import { Drawing } from "../parts/Drawing.jsx";
import { count } from "../words.js";

export function HowItWorks({ watch }) {
  const stations = [
    ["book", "You live", "Each week, Hermes helps you write a page of it."],
    ["moon", "A long quiet", `${count(watch.silence_days, "day")} go by without a word from you.`],
    ["checkIns", "Three check-ins", "Hermes asks if you are well, three days apart."],
    ["lantern", "Your witness", "Someone you trust is asked. All waits for their code."],
    ["letter", "Your words go on", "The Book and letters reach the people you love."],
  ];
  return (
    <section className="pp-how" aria-label="How it works">
      <ol>
        {stations.map(([drawing, title, text]) => (
          <li key={drawing}>
            <Drawing name={drawing} />
            <div>
              <strong>{title}</strong>
              <p className="pp-soft">{text}</p>
            </div>
          </li>
        ))}
      </ol>
      <p className="pp-way-back">
        <span>One word from you, and it all begins again</span>
      </p>
    </section>
  );
}
