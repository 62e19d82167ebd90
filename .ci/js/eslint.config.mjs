import js from "@eslint/js"
import globals from "globals"

export default [
  js.configs.recommended,
  { ignores: ["assets/page/**"], languageOptions: { globals: globals.node } },
  { files: ["assets/page/**"], languageOptions: { globals: globals.browser } },
  { files: ["**/kwin.js"], languageOptions: { globals: { callDBus: "readonly", job: "readonly", workspace: "readonly" } } },
]
