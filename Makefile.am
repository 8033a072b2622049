AM_CPPFLAGS = -I$(srcdir)/src -D_GNU_SOURCE -DG_LOG_DOMAIN='"botdigest"' $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 $(WARNING_CFLAGS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr
LDADD = libbotdigest.a $(DEPS_LIBS)

# Each folder's local.mk adds its sources, templates and unit tests to these.
noinst_LIBRARIES = libbotdigest.a
libbotdigest_a_SOURCES =
nodist_libbotdigest_a_SOURCES =
bin_PROGRAMS =
check_PROGRAMS =
builtin_templates =
EXTRA_DIST =
CLEANFILES =

include src/base/local.mk
include src/model/local.mk
include src/config/local.mk
include src/template/local.mk
include src/mail/local.mk
include src/cause/local.mk
include src/judge/local.mk
include src/source/local.mk
include src/store/local.mk
include src/buildbot/local.mk
include src/incidents/local.mk
include src/view/local.mk
include src/notes/local.mk
include src/deliver/local.mk
include src/subscribe/local.mk
include src/edition/local.mk
include src/alert/local.mk
include src/site/local.mk
include src/export/local.mk
include src/job/local.mk
include src/cli/local.mk
include tests/local.mk
include contrib/local.mk
include docs/local.mk
