- id: altguard
  name: altguard
  description: Find race, skin-tone, nationality and religion labels in image descriptions
  entry: altguard check
  language: python
  # PDF needs an extra, and most tables hold no descriptions. docs/check.md shows how to add them.
  files: (?i)\.(x?html?|md|markdown|mdx|svg|epub|docx|pptx|odt|odp)$
  # Each process would load the rules again.
  require_serial: true
