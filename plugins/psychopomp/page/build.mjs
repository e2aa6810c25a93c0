// Bundles src/ once for each host: node build.mjs [FOLDER]. `python3 noxfile.py -s page` runs it.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

// The packages stay outside the plugin, which Hermes copies whole. Only require() looks in NODE_PATH.
const { build } = createRequire(import.meta.url)("esbuild");

const here = fileURLToPath(new URL(".", import.meta.url));
const destination = resolve(process.argv[2] ?? resolve(here, ".."));

// Desktop loads no side files. A template literal keeps the style sheets' lines readable.
const stylesAsText = {
  name: "styles-as-text",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.css$/ }, async ({ path }) => ({
      contents: `export default String.raw\`\n${await readFile(path, "utf8")}\`;`,
    })),
};

const common = {
  absWorkingDir: here,
  banner: { js: "// Generated from page/src by `python3 noxfile.py -s page`. Do not edit." },
  bundle: true,
  inject: ["src/jsx.js"],
  jsxFactory: "h",
  jsxFragment: "Fragment",
  plugins: [stylesAsText],
  target: "es2022",
};

await build({
  ...common,
  entryPoints: ["src/desktop/index.jsx"],
  outfile: resolve(destination, "desktop/plugin.js"),
  format: "esm",
  alias: { kit: "./src/desktop/kit.jsx" },
  external: ["react", "@hermes/plugin-sdk"],
});

await build({
  ...common,
  entryPoints: ["src/dashboard/index.jsx"],
  outfile: resolve(destination, "dashboard/index.js"),
  format: "iife",
  alias: { kit: "./src/dashboard/kit.jsx", react: "./src/dashboard/react.js" },
});
