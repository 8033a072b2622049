libbotdigest_a_SOURCES += \
	src/site/author_pages.c src/site/author_pages.h \
	src/site/bug_report.c src/site/bug_report.h \
	src/site/builder_pages.c src/site/builder_pages.h \
	src/site/chart.c src/site/chart.h \
	src/site/day_pages.c src/site/day_pages.h \
	src/site/failure_pages.c src/site/failure_pages.h \
	src/site/feed.c src/site/feed.h \
	src/site/front_page.c src/site/front_page.h \
	src/site/groups.c src/site/groups.h \
	src/site/indexing.c src/site/indexing.h \
	src/site/output_dir.c src/site/output_dir.h \
	src/site/page.c src/site/page.h \
	src/site/parts.c src/site/parts.h \
	src/site/pull_pages.c src/site/pull_pages.h \
	src/site/search.c src/site/search.h \
	src/site/segment.c src/site/segment.h \
	src/site/site.c src/site/site.h \
	src/site/update.c src/site/update.h

builtin_templates += \
	templates/site/author.html \
	templates/site/bug-report.md \
	templates/site/builder-table.html \
	templates/site/builder.html \
	templates/site/builders.html \
	templates/site/cause.html \
	templates/site/chart.html \
	templates/site/day.html \
	templates/site/days.html \
	templates/site/discussion.html \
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
	templates/site/site.js \
	templates/site/style.css \
	templates/site/suspects.html
