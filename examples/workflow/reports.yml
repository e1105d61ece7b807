# Copy this file to .github/workflows/ in the repository that contains your plans, and set the three values under `env`.
name: Reports

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # The git URL of factorplan, and the tag or commit that your team uses.
  FACTORPLAN_GIT: https://github.com/OWNER/factorplan
  FACTORPLAN_REVISION: v0.1.0
  # The directory that contains your plans. Their outputs are committed in its reports/ subdirectory.
  PLANS: plans

jobs:
  reports:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
      - id: cache
        uses: actions/cache@v6
        with:
          path: ~/.cargo/bin/factorplan
          key: factorplan-${{ runner.os }}-${{ env.FACTORPLAN_REVISION }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: |
          rustup update stable
          cargo +stable install --locked --git "$FACTORPLAN_GIT" --rev "$FACTORPLAN_REVISION" factorplan

      - name: Check that the committed results are current, and that the findings hold
        run: factorplan verify "$PLANS" --message-format github

      - name: Regenerate the reports
        if: ${{ !cancelled() }}
        run: factorplan run "$PLANS"

      - name: Say what changed since the base of the pull request, or the last commit
        if: ${{ !cancelled() }}
        run: |
          for results in "$PLANS"/reports/*/results.json; do
            git show "HEAD^:./$results" >"$RUNNER_TEMP/old.json" || continue
            factorplan diff "$RUNNER_TEMP/old.json" "$results" --format markdown >>"$GITHUB_STEP_SUMMARY" || [ $? = 1 ]
          done

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: reports
          # Score files contain respondent-level data, so the artifact excludes them.
          path: |
            ${{ github.workspace }}/**/reports/
            !${{ github.workspace }}/**/reports/*/scores/
            !${{ github.workspace }}/**/reports/*/previous-outputs*/
