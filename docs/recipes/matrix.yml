# Grades a class on four runners and merges the shards. For a PRIVATE course repository that holds
# the problem, the download, and a Linux casegrade binary at bin/casegrade.
name: Grade the class

on: workflow_dispatch

permissions:
  contents: read

env:
  PROBLEM: cases/go
  SUBMISSIONS: submissions.zip

jobs:
  grade:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Grade this shard
        run: >-
          bin/casegrade grade "$PROBLEM" "$SUBMISSIONS"
          --shard ${{ matrix.shard }}/${{ strategy.job-total }} --out shard
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard
          include-hidden-files: true

  merge:
    needs: grade
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - name: Merge the shards
        run: bin/casegrade merge shards/* --out marks
      - uses: actions/upload-artifact@v4
        with:
          name: marks
          path: marks
          include-hidden-files: true
