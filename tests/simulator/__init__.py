"""The parts of tests/make-list-mail."""
