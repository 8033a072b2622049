libbotdigest_a_SOURCES += \
	src/incidents/cause_update.c src/incidents/cause_update.h \
	src/incidents/stored_evidence.c src/incidents/stored_evidence.h \
	src/incidents/flake_update.c src/incidents/flake_update.h \
	src/incidents/pull_update.c src/incidents/pull_update.h \
	src/incidents/records.c src/incidents/records.h \
	src/incidents/scorer.c src/incidents/scorer.h \
	src/incidents/update.c src/incidents/update.h
