# Save as .github/workflows/planet.yml in a repository that holds config.ini, and under
# Settings, Pages, choose GitHub Actions as the source.
#
# The store lives on the branch "store", because a cache can be evicted, and with it every post
# that has left its feed. Each run replaces that branch's one commit, so that it does not grow.
# The branch is as public as the repository, and holds hidden posts and authors' e-mail addresses.
#
# The shell steps are tested against a local repository and a stand-in for GitHub's API. Nothing here
# has been tried on GitHub itself: not the actions, nor that Pages takes a deploy under the store's commit.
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
    timeout-minutes: 45
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    defaults:
      run:
        shell: bash # with pipefail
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
          # A later config file wins, so these folders hold whatever config.ini says.
          printf '[Planet]\ncache_directory = cache\noutput_dir = output\n' > "$RUNNER_TEMP/folders.ini"
          mkdir -p cache/entries
          # If the remote cannot be asked, the job stops here, before it can start an empty store.
          branch=$(git ls-remote origin refs/heads/store)
          if [ -n "$branch" ]; then
            git fetch --depth 1 origin store
            git archive FETCH_HEAD | tar -x -C cache
          fi

      - name: Build the site
        env:
          VESPER_XMPP_PASSWORD: ${{ secrets.VESPER_XMPP_PASSWORD }}
        run: vesper --no-publish config.ini "$RUNNER_TEMP/folders.ini"

      - name: Save the store
        id: store
        run: &save |
          export GIT_INDEX_FILE="$RUNNER_TEMP/store-index"
          git -C cache --git-dir "$PWD/.git" --work-tree . add --force entries state
          commit=$(git -c user.name=vesper -c user.email=vesper@example.invalid commit-tree \
            -m "Store of run $GITHUB_RUN_ID, attempt $GITHUB_RUN_ATTEMPT" "$(git write-tree)")
          git push --force origin "$commit:refs/heads/store"
          echo "commit=$commit" >> "$GITHUB_OUTPUT"

      - id: upload
        uses: actions/upload-pages-artifact@v5
        with:
          path: output
          name: github-pages-${{ github.run_attempt }} # a job that is run again finds the last name taken

      # Pages may drop a second deploy of one commit, and every scheduled run has the same GITHUB_SHA.
      # actions/deploy-pages@v5 takes no other, so this makes its calls with the store's commit.
      - name: Deploy the site
        id: deploy
        env:
          GH_TOKEN: ${{ github.token }}
          ARTIFACT: ${{ steps.upload.outputs.artifact_id }}
          COMMIT: ${{ steps.store.outputs.commit }}
        run: |
          call() { curl --silent --show-error --fail --retry 3 --oauth2-bearer "$@"; }
          deployments=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/pages/deployments
          deployment=$(call "$ACTIONS_ID_TOKEN_REQUEST_TOKEN" "$ACTIONS_ID_TOKEN_REQUEST_URL" |
            jq '{oidc_token: .value, artifact_id: env.ARTIFACT | tonumber, pages_build_version: env.COMMIT}' |
            call "$GH_TOKEN" --json @- "$deployments")
          jq -r '"page_url=" + .page_url' <<< "$deployment" >> "$GITHUB_OUTPUT"
          id=$(jq -r '.id // env.COMMIT' <<< "$deployment")
          for _ in {1..120}; do
            status=$(call "$GH_TOKEN" "$deployments/$id" | jq -r .status)
            case $status in
              succeed) exit 0 ;;
              *failed | *cancelled | *lost) break ;;
            esac
            sleep 5
          done
          echo "::error::The site is not deployed: $status"
          exit 1

      # The hub fetches a feed as soon as it hears of it, so it is told only once the site is up.
      - name: Announce what has changed
        env:
          VESPER_XMPP_PASSWORD: ${{ secrets.VESPER_XMPP_PASSWORD }}
          WEBHOOK_URL: ${{ secrets.WEBHOOK_URL }}
        run: vesper splice config.ini "$RUNNER_TEMP/folders.ini"

      - name: Save what has been announced
        run: *save
