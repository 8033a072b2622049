libbotdigest_a_SOURCES += \
	src/base/csv.c src/base/csv.h \
	src/model/change.c src/model/change.h \
	src/store/preference_columns.c src/store/preference_columns.h \
	src/store/requests.c src/store/requests.h \
	src/subscribe/desk.c src/subscribe/desk.h \
	src/subscribe/enrol.c src/subscribe/enrol.h \
	src/subscribe/links.c src/subscribe/links.h \
	src/subscribe/roster.c src/subscribe/roster.h \
	src/subscribe/sheet.c src/subscribe/sheet.h
