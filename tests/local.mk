# The system tests run as one of the suite's tests; "make system-check" shows them as they go.
TESTS = $(check_PROGRAMS) tests/run-system-tests
AM_TESTS_ENVIRONMENT = export G_SLICE=always-malloc G_TEST_SRCDIR='$(abs_srcdir)/tests' \
	BOTDIGEST='$(abs_builddir)/botdigest' PYTHON='$(PYTHON)';

EXTRA_DIST += tests/leaks.supp tests/run-system-tests tests/system

system-check: botdigest$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) $(srcdir)/tests/run-system-tests $(PYTEST_ARGS)

.PHONY: system-check
