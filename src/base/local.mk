libbotdigest_a_SOURCES += \
	src/base/child.c src/base/child.h \
	src/base/cleanup.h \
	src/base/csv.c src/base/csv.h \
	src/base/error.c src/base/error.h \
	src/base/html.c src/base/html.h \
	src/base/http.c src/base/http.h \
	src/base/json.c src/base/json.h \
	src/base/limits.h \
	src/base/list.c src/base/list.h \
	src/base/moment.c src/base/moment.h \
	src/base/outfile.c src/base/outfile.h \
	src/base/pattern.c src/base/pattern.h \
	src/base/progress.c src/base/progress.h \
	src/base/text.c src/base/text.h \
	src/base/url.c src/base/url.h
