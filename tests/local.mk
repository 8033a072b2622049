# The system tests run as one of the suite's tests; "make system-check" shows them as they go.
TESTS = $(check_PROGRAMS) tests/run-system-tests
AM_TESTS_ENVIRONMENT = export G_SLICE=always-malloc G_TEST_SRCDIR='$(abs_srcdir)/tests' \
	BOTDIGEST='$(abs_builddir)/botdigest' PYTHON='$(PYTHON)';

check_PROGRAMS += \
	tests/unit/config_test \
	tests/unit/headers_test \
	tests/unit/intent_test \
	tests/unit/moment_test \
	tests/unit/mustache_test \
	tests/unit/store_test \
	tests/unit/text_test

EXTRA_DIST += tests/fuzz tests/leaks.supp tests/mustache tests/release tests/rigs \
	tests/run-system-tests tests/system

system-check: botdigest$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) $(srcdir)/tests/run-system-tests $(PYTEST_ARGS)

unit-check:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS="$(check_PROGRAMS)"

.PHONY: system-check unit-check

# The seeded tests again, at length. SEED chooses another draw.
long-check: botdigest$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) BOTDIGEST_TEST_LONG=1 BOTDIGEST_TEST_SEED='$(SEED)' \
		$(srcdir)/tests/run-system-tests -rP test_agreement.py test_faults.py test_properties.py \
		test_alerts_simulated.py test_site_properties.py test_telling.py test_stored_incidents.py

fuzz:
	PYTHON='$(PYTHON)' $(srcdir)/tests/fuzz/run

# The README's commands in fresh Debian systems. It needs root, and SYSTEMS chooses among them.
debian-check:
	$(srcdir)/contrib/quickstart install debootstrap
	$(srcdir)/tests/check-debian debian-roots $(SYSTEMS)

package-check:
	$(srcdir)/contrib/quickstart install git dovecot-imapd openssl python3-aiosmtpd python3-pytest
	$(srcdir)/tests/check-packages

.PHONY: long-check fuzz debian-check package-check

EXTRA_DIST += tests/bench tests/check-debian tests/check-layout tests/check-packages \
	tests/compare-release tests/cost_mail.py tests/fit-scorer tests/last_release.py \
	tests/long_store.py tests/make-list-mail tests/release_costs.py tests/score-watch \
	tests/simulator

BENCH_FOLDER = bench-data

# The last release is built as this program was, so that their costs can be compared.
bench: botdigest$(EXEEXT)
	$(srcdir)/contrib/quickstart install dovecot-imapd isync mhonarc openssl python3-aiosmtpd time
	CC='$(CC)' CFLAGS='$(CFLAGS)' PKG_CONFIG_PATH='$(PKG_CONFIG_PATH)' \
		$(PYTHON) $(srcdir)/tests/bench ./botdigest$(EXEEXT) $(BENCH_FOLDER) $(PARTS)

.PHONY: bench
