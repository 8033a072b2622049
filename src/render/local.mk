libbotdigest_a_SOURCES += \
	src/render/builtin.h \
	src/render/card.c src/render/card.h \
	src/render/escape.c src/render/escape.h \
	src/render/history.c src/render/history.h \
	src/render/json.c src/render/json.h \
	src/render/mustache.c src/render/mustache.h \
	src/render/phrase.c src/render/phrase.h \
	src/render/sections.c src/render/sections.h \
	src/render/tags.c src/render/tags.h \
	src/render/templates.c src/render/templates.h \
	src/render/view.c src/render/view.h \
	src/render/wrap.c src/render/wrap.h

builtin_templates += \
	templates/digest.html \
	templates/digest.md \
	templates/digest.txt \
	templates/explain.txt \
	templates/section.html \
	templates/section.md \
	templates/section.txt \
	templates/show.txt

# The installed copies are for users to start their own from; the program does not read them.
nobase_dist_pkgdata_DATA = $(builtin_templates)

nodist_libbotdigest_a_SOURCES = src/render/builtin.c
EXTRA_DIST += src/render/embed
CLEANFILES += src/render/builtin.c

src/render/builtin.c: $(srcdir)/src/render/embed $(builtin_templates) Makefile
	$(AM_V_GEN)$(MKDIR_P) src/render && \
	(cd $(srcdir) && $(SHELL) src/render/embed $(builtin_templates)) >$@.tmp && mv $@.tmp $@
