// Run from the repository's root, since ESLint looks at nothing above its working directory.

import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      // The type checker knows the browser's and Node's names.
      "no-undef": "off",
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["web/**"],
    rules: {
      "no-console": "error",
      "no-eval": "error",
      "no-new-func": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"].map((property) => ({
          property,
          message: "Users' text stays text.",
        })),
        ...["random", "getRandomValues"].map((property) => ({ property, message: "Only the server rolls." })),
      ],
    },
  },
];
