libbotdigest_a_SOURCES += \
	src/model/build.c src/model/build.h \
	src/model/branch_commit.c src/model/branch_commit.h \
	src/store/builds.c src/store/builds.h \
	src/store/changes.c src/store/changes.h \
	src/store/failed_builds.c src/store/failed_builds.h \
	src/store/watch_cursors.c src/store/watch_cursors.h
builtin_templates += templates/suspect.html templates/suspect.md templates/suspect.txt
