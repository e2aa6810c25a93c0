// For the page, the kit's script and the tests' stand-in for Desktop. `python3 noxfile.py -s page` runs it.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const globals = require("globals");

export default [
  require("@eslint/js").configs.recommended,
  {
    files: ["**/*.{js,jsx,mjs}"],
    languageOptions: { globals: globals.browser, parserOptions: { ecmaFeatures: { jsx: true } } },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["**/templates/*.js"], languageOptions: { sourceType: "script", globals: { find: "off" } } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
];
