import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/test-results", "**/playwright-report"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  { files: ["frontend/**"], languageOptions: { globals: { ...globals.browser, ...globals.worker } } },
];
