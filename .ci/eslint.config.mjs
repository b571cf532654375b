import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  // A report is one file, so its scripts cannot be modules.
  { files: ["src/strategy/report/templates/*.js"], languageOptions: { sourceType: "script" } },
];
