// Lints all the project's JavaScript. Paths start at the project's root, where eslint is run.
import js from "@eslint/js";
import globals from "globals";

const page = "internal/table/html/*.js";

export default [
  { ignores: ["examples/.venv"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: [page], languageOptions: { globals: globals.nodeBuiltin } },
  { files: [page], languageOptions: { globals: globals.browser, sourceType: "script" } },
  // This test hands functions to a browser.
  { files: [".ci/node/html.test.mjs"], languageOptions: { globals: { document: "readonly", getComputedStyle: "readonly" } } },
];
