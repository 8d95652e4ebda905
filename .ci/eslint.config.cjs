// CommonJS, because only `require` finds the modules that ./dev keeps outside the checkout.
const { configs } = require("@eslint/js");
const globals = require("globals");

module.exports = [
  configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "max-len": ["error", 100],
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["lib/**/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.browser } },
  { files: ["lib/**/loader.js"], languageOptions: { sourceType: "script" } },
  {
    files: ["tests/**/*.cjs"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
