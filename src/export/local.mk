libbotdigest_a_SOURCES += \
	src/export/board.c src/export/board.h \
	src/export/chart.c src/export/chart.h \
	src/export/failure_pages.c src/export/failure_pages.h \
	src/export/feed.c src/export/feed.h \
	src/export/mboxrd.c src/export/mboxrd.h \
	src/export/overview_pages.c src/export/overview_pages.h \
	src/export/page.c src/export/page.h \
	src/export/parts.c src/export/parts.h \
	src/export/privacy.c src/export/privacy.h \
	src/export/pull_pages.c src/export/pull_pages.h \
	src/export/rows.c src/export/rows.h \
	src/export/search.c src/export/search.h \
	src/export/selection.c src/export/selection.h \
	src/export/shelf.c src/export/shelf.h \
	src/export/site.c src/export/site.h

builtin_templates += \
	templates/site/bug-report.md \
	templates/site/builder-table.html \
	templates/site/builder.html \
	templates/site/builders.html \
	templates/site/cause.html \
	templates/site/chart.html \
	templates/site/day.html \
	templates/site/days.html \
	templates/site/failure.html \
	templates/site/feed.xml \
	templates/site/flake-table.html \
	templates/site/flaky.html \
	templates/site/foot.html \
	templates/site/head.html \
	templates/site/index.html \
	templates/site/links.html \
	templates/site/pr.html \
	templates/site/rows.html \
	templates/site/search.html \
	templates/site/search.js \
	templates/site/sections.html \
	templates/site/style.css
