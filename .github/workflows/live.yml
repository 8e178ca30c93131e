name: Real clients

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: cargo build --locked
      - name: Record the newest clients, and check cclog on what they wrote
        run: |
          claude="$(npm view @anthropic-ai/claude-code version)"
          codex="$(npm view @openai/codex version)"
          sudo env "PATH=$PATH" "CLAUDE_VERSION=$claude" "CODEX_VERSION=$codex" CCLOG=target/debug/cclog bash .ci/live
