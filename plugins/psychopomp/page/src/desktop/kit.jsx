// Desktop's controls, under the names and props that the page uses.
import * as sdk from "@hermes/plugin-sdk";

const VARIANTS = { main: "default", plain: "outline", quiet: "ghost" };

export const { Checkbox, Input, Textarea } = sdk;

export function Button({ look = "plain", ...props }) {
  return <sdk.Button type="button" className={`pp-button pp-${look}`} variant={VARIANTS[look]} {...props} />;
}
