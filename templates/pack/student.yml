# Made by casegrade pack. It belongs in .github/workflows/, in a repository that holds the kit.
name: Sample cases

on: [push, workflow_dispatch]

permissions:
  contents: read

env:
  PROBLEM: "@PROBLEM@"
  # A release's .tar.gz for Linux, a wheel, or a git repository to build casegrade from.
  CASEGRADE_SOURCE: "@SOURCE@"

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ~/casegrade
          key: casegrade-@VERSION@-${{ env.CASEGRADE_SOURCE }}
      - name: Install casegrade
        if: steps.cache.outputs.cache-hit != 'true'
        shell: bash
        run: |
          mkdir -p ~/casegrade/bin
          case "$CASEGRADE_SOURCE" in
            "") echo "::error::Set the variable CASEGRADE_SOURCE to where casegrade comes from."; exit 2 ;;
            *.tar.gz) curl --fail --silent --show-error --location "$CASEGRADE_SOURCE" | tar -xz -C ~/casegrade/bin ;;
            *.whl) python3 -m pip install --target ~/casegrade "$CASEGRADE_SOURCE" ;;
            *) cargo install --locked --root ~/casegrade --git "$CASEGRADE_SOURCE" casegrade ;;
          esac
      # Saved at once, as a job whose cases fail would not save it at the end.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/casegrade
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - name: Run the sample cases
        run: |
          mv cases "$RUNNER_TEMP/cases"
          ~/casegrade/bin/casegrade test "$RUNNER_TEMP/cases/$PROBLEM" . --color always
