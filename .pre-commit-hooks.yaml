# Both check a copy of all that is staged. They always run, since changing or deleting one file can break another.
- id: solve-check
  name: Check puzzles
  description: Builds solve, then validates the staged puzzle specs
  language: rust
  entry: &staged >-
    sh -c 'staged=$(mktemp -d) || exit; trap "rm -rf \"\$staged\"" EXIT;
    git checkout-index --all --prefix="$staged/" && cd "$staged" && solve check --quiet "$@"' solve-check
  args: [--no-solve, --deny-warnings]
  always_run: true
  pass_filenames: false
- id: solve-check-system
  name: Check puzzles
  description: Validates the staged puzzle specs, with the solve on your path
  language: system
  entry: *staged
  args: [--no-solve, --deny-warnings]
  always_run: true
  pass_filenames: false
