import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target", ".venv", "benchmarks/work"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
