libbotdigest_a_SOURCES += \
	src/site/author_page.c \
	src/site/builder_page.c \
	src/site/cards.c src/site/cards.h \
	src/site/chart.c src/site/chart.h \
	src/site/day_page.c \
	src/site/failure_page.c \
	src/site/feed.c src/site/feed.h \
	src/site/front_page.c \
	src/site/incident_page.c \
	src/site/manifest.c src/site/manifest.h \
	src/site/output_dir.c src/site/output_dir.h \
	src/site/page.c src/site/page.h \
	src/site/pages.h \
	src/site/parts.c src/site/parts.h \
	src/site/pull_page.c \
	src/site/search.c src/site/search.h \
	src/site/site.c src/site/site.h \
	src/site/page_update.c src/site/page_update.h

builtin_templates += \
	templates/site/author.html \
	templates/site/bug-report.md \
	templates/site/builder-table.html \
	templates/site/builder.html \
	templates/site/builders.html \
	templates/site/card.html \
	templates/site/cause.html \
	templates/site/chart.html \
	templates/site/commit.html \
	templates/site/day.html \
	templates/site/days.html \
	templates/site/failure.html \
	templates/site/feed.xml \
	templates/site/flake-table.html \
	templates/site/flaky.html \
	templates/site/foot.html \
	templates/site/head.html \
	templates/site/incident.html \
	templates/site/index.html \
	templates/site/links.html \
	templates/site/log.html \
	templates/site/no-pr.html \
	templates/site/pr.html \
	templates/site/rows.html \
	templates/site/search.html \
	templates/site/search.js \
	templates/site/sections.html \
	templates/site/site.js \
	templates/site/standing.html \
	templates/site/style.css
