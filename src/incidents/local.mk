libbotdigest_a_SOURCES += \
	src/incidents/cause.c src/incidents/cause.h \
	src/incidents/evidence.c src/incidents/evidence.h \
	src/incidents/flake.c src/incidents/flake.h \
	src/incidents/pull.c src/incidents/pull.h \
	src/incidents/records.c src/incidents/records.h \
	src/incidents/scorer.c src/incidents/scorer.h \
	src/incidents/update.c src/incidents/update.h
