# While main has changesets, keeps a pull request open that applies them. Merging it publishes the packages.
name: Release

on:
  push:
    branches: [main]

permissions: {}

concurrency: release

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
          cache: npm
      - run: npm ci --ignore-scripts
      - run: npm test
      - run: npm run test:long
      - run: npm run smoke
      - id: changesets
        uses: changesets/action@v1
        with:
          version: npm run release:version
          publish: npm run release:publish
          title: Release the packages
          commit: Release the packages
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
      - name: Attach the plugin to the release
        if: steps.changesets.outputs.published == 'true'
        run: |
          version="$(node --print 'require("./packages/cli/package.json").version')"
          gh release upload "backtrail@$version" "$(node packages/plugin/release.mjs)"
        env:
          GH_TOKEN: ${{ secrets.GITHUB_TOKEN }}
