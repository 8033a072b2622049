"""The parts of tests/make-list-mail and tests/score-watch."""
