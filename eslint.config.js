import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", ".lab/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["tests/node/*"], languageOptions: { globals: globals.node } },
];
