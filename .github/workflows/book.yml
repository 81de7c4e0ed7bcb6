name: Book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
  schedule:
    - cron: "17 5 * * 1" # weekly, to learn early when a new release changes a result

permissions:
  contents: read

jobs:
  pinned:
    name: Every check, with the pinned requirements
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      BOOK_REPOSITORY_URL: ${{ github.server_url }}/${{ github.repository }}
      PIP_ONLY_BINARY: ":all:" # the set-up must need no compiler
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
      - uses: actions/setup-node@v6
        with:
          node-version-file: package.json
      - name: Allow the grader's sandbox
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - name: Put the slides and the PDF beside the site
        run: cp -r _build/slides _build/latex/linear-regression.pdf _build/html
      - uses: actions/upload-pages-artifact@v4
        with:
          path: _build/html
      - uses: actions/upload-artifact@v4
        with:
          name: colab
          path: _build/colab

  newest:
    name: Notebooks and library, with the newest releases
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: make newest

  colab:
    name: The library and the checker on Colab's Python
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install ".[book,test]"
      - run: python -m pytest -n 2 --dist loadfile linreg tests/linreg tests/estimators tests/exercises

  grader:
    name: The grader on ${{ matrix.os }}, in the portable sandbox
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
      - run: python -m pip install -c requirements.txt ".[test]"
      - run: python -m linreg_course.classroom.execute.portable
      - run: python -m pytest -n 2 --dist loadfile tests/classroom

  publish:
    name: Publish to GitHub Pages
    needs: pinned
    if: github.ref == 'refs/heads/main' && github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: colab
      - name: Push the notebooks that the Colab buttons open
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          git init -q -b colab-notebooks
          git add .
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit -q -m "Copy the notebooks of $GITHUB_SHA for Colab"
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" colab-notebooks
      - id: pages
        uses: actions/deploy-pages@v4
