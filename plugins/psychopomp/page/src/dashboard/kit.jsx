// The web dashboard's controls, under the names and props that the page uses.
const { components } = window.__HERMES_PLUGIN_SDK__;

const LOOKS = { main: {}, plain: { outlined: true }, quiet: { ghost: true } };

export const { Checkbox, Input } = components;

export function Button({ look = "plain", ...props }) {
  return (
    <components.Button
      type="button"
      className={`pp-button pp-${look}`}
      size="sm"
      {...LOOKS[look]}
      {...props}
    />
  );
}

// This kit has none.
export const Textarea = "textarea";
