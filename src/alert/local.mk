libbotdigest_a_SOURCES += \
	src/alert/alerts.c src/alert/alerts.h \
	src/alert/match.c src/alert/match.h \
	src/alert/model.c src/alert/model.h \
	src/alert/plan.c src/alert/plan.h
