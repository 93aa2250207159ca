name: Test and deploy

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian packages the test browsers; Ubuntu has them only as snaps.
    container: rust:1.96-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/markerlens
            target
          key: build-${{ hashFiles('Cargo.lock', 'environment.yml', 'tools/*') }}
          restore-keys: build-
      - name: Test, and build the site
        run: ./dev test
      - name: Offer the site as a zip
        uses: actions/upload-artifact@v4
        with:
          name: markerlens-site
          path: dist
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist

  deploy:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
