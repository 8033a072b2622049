TESTS = $(check_PROGRAMS)
AM_TESTS_ENVIRONMENT = export G_SLICE=always-malloc G_TEST_SRCDIR='$(abs_srcdir)/tests';
