# The same as github.yml, but split over three machines. Save it as
# .github/workflows/grade.yml, set the repository variable GRADER_GIT to the address
# of grader's repository, and make `merge` the required check.
name: Grade in shards

on: [push, pull_request]

permissions:
  contents: read

jobs:
  install:
    runs-on: ubuntu-24.04
    steps:
      - run: cargo install --locked --git "$GRADER_GIT" grader --root .
        env:
          GRADER_GIT: ${{ vars.GRADER_GIT }}
      - uses: actions/upload-artifact@v7
        with:
          name: grader
          path: bin/grader

  shard:
    needs: install
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: grader
          path: ${{ runner.temp }}
      - run: |
          sudo install "$RUNNER_TEMP/grader" /usr/local/bin
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # A failing case does not fail this step. The merge job decides the result.
      - name: Grade this shard
        run: GITHUB_ACTIONS='' grader --shard "$SHARD/$SHARDS" --json "shard-$SHARD.json" || test -s "shard-$SHARD.json"
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  merge:
    needs: shard
    # Run even if a shard failed, because GitHub counts a skipped job as passed.
    if: ${{ always() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: chmod +x grader && ./grader merge shard-*.json --html report.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.html
