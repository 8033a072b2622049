libbotdigest_a_SOURCES += \
	src/alert/alerting.c src/alert/alerting.h \
	src/alert/model.c src/alert/model.h \
	src/alert/news.c src/alert/news.h \
	src/alert/plan.c src/alert/plan.h \
	src/alert/role.c src/alert/role.h \
	src/alert/truth.c src/alert/truth.h
