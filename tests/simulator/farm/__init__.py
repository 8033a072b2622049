"""A build farm, its Buildbot API, and the scoring of tests/score-watch."""
