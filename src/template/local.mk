libbotdigest_a_SOURCES += \
	src/template/builtin.h \
	src/template/families.c src/template/families.h \
	src/template/mustache.c src/template/mustache.h \
	src/template/overrides.c src/template/overrides.h \
	src/template/parse.c src/template/parse.h \
	src/template/templates.c src/template/templates.h \
	src/template/wrap.c src/template/wrap.h

builtin_templates += \
	templates/alert-bottom.html \
	templates/alert-bottom.txt \
	templates/alert-builder.html \
	templates/alert-builder.txt \
	templates/alert-commit.html \
	templates/alert-commit.txt \
	templates/alert-follow-up.html \
	templates/alert-follow-up.txt \
	templates/alert-open.html \
	templates/alert-open.txt \
	templates/alert-revert.html \
	templates/alert-revert.txt \
	templates/alert-top.html \
	templates/alert.html \
	templates/alert.txt \
	templates/card.html \
	templates/card.md \
	templates/card.txt \
	templates/digest.html \
	templates/digest.md \
	templates/digest.txt \
	templates/explain.txt \
	templates/good.txt \
	templates/reverted.html \
	templates/reverted.txt \
	templates/show-commit.txt \
	templates/show.txt \
	templates/table.html \
	templates/table.md \
	templates/table.txt

# The installed copies are for users to start their own from; the program does not read them.
nobase_dist_pkgdata_DATA = $(builtin_templates)

nodist_libbotdigest_a_SOURCES += src/template/builtin.c
EXTRA_DIST += src/template/embed
CLEANFILES += src/template/builtin.c

src/template/builtin.c: $(srcdir)/src/template/embed $(builtin_templates) Makefile
	$(AM_V_GEN)$(MKDIR_P) src/template && \
	(cd $(srcdir) && $(SHELL) src/template/embed $(builtin_templates)) >$@.tmp && mv $@.tmp $@
