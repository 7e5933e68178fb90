# Save as .github/workflows/check.yml in a repository that holds config.ini. For each pull request
# it tries the sources that are new or changed, and shows what they would bring in the run's summary.
#
# A config can name programs as filters, so this runs what the pull request brings. Keep it on
# pull_request, where a fork gets no secrets and cannot write: never use pull_request_target.
name: check

on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # the merge, and its first parent, which is the base
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - name: Install Vesper
        run: go install github.com/vesper-planet/vesper/cmd/vesper@latest

      - name: Try the new and changed sources
        shell: bash
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" HEAD^1
          vesper check --against "$RUNNER_TEMP/base/config.ini" | tee -a "$GITHUB_STEP_SUMMARY"
