name: solve check
description: Validate puzzle specs and test their expectations, with each failure as an annotation on the pull request

inputs:
  paths:
    description: Specs and folders to check, one to a line
    default: .
  args:
    description: Further options for `solve check`, separated by spaces
    default: ""

runs:
  using: composite
  steps:
    # The sources are the cache's key, since a branch or a tag can move.
    - id: sources
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock build.rs grammar puzzles src -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/solve
        key: solve-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/solve" --target-dir "$RUNNER_TEMP/solve-target"
    # Saved before the check, so that a failing puzzle does not cost the next run another build.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/solve
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - id: check
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
      run: |
        echo "$RUNNER_TEMP/solve/bin" >>"$GITHUB_PATH"
        paths=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<<"$PATHS"
        set -f
        # shellcheck disable=SC2086
        "$RUNNER_TEMP/solve/bin/solve" check --format github $ARGS -- "${paths[@]}"
