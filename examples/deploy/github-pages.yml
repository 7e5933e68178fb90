# Save as .github/workflows/planet.yml in a repository that holds config.ini, and under
# Settings, Pages, choose GitHub Actions as the source.
#
# The store lives on the branch "store", because a cache can be evicted, and with it every post
# that has left its feed. Each run replaces that branch's one commit, so that it does not grow.
# The branch is as public as the repository, and holds hidden posts and authors' e-mail addresses.
name: planet

on:
  schedule:
    - cron: "17 * * * *"
  push:
    branches: [main]
  workflow_dispatch:

concurrency:
  group: planet

permissions:
  contents: write
  pages: write
  id-token: write

jobs:
  build:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - name: Install Vesper
        run: go install github.com/vesper-planet/vesper/cmd/vesper@latest

      - name: Restore the store
        run: |
          mkdir -p cache
          # If the remote cannot be asked, the job stops here, before it can start an empty store.
          branch=$(git ls-remote origin refs/heads/store)
          if [ -n "$branch" ]; then
            git fetch --depth 1 origin store
            git archive FETCH_HEAD | tar -x -C cache
          fi

      - name: Build the site
        run: vesper --no-publish

      - name: Save the store
        run: &save |
          export GIT_INDEX_FILE="$RUNNER_TEMP/store-index"
          git -C cache --git-dir "$PWD/.git" --work-tree . add --force entries state
          commit=$(git -c user.name=vesper -c user.email=vesper@example.invalid commit-tree -m Store "$(git write-tree)")
          git push --force origin "$commit:refs/heads/store"

      - uses: actions/upload-pages-artifact@v4
        with:
          path: output
      - id: deploy
        uses: actions/deploy-pages@v4

      # The hub fetches a feed as soon as it hears of it, so it is told only once the site is up.
      - name: Announce what has changed
        run: vesper splice

      - name: Save what has been announced
        run: *save
