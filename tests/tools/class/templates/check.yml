name: Check
on: [push, workflow_dispatch]
permissions:
  contents: read
concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: debian:12
      # ThreadSanitizer needs a fixed address layout, which Docker's default profile refuses.
      options: --security-opt seccomp=unconfined
    steps:
      - run: apt-get update -qq && apt-get install -y -qq make git ca-certificates
      - uses: actions/checkout@v4
      - run: make packages
      - run: make junit
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: junit
          path: build/junit.xml
