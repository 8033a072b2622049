libbotdigest_a_SOURCES += \
	src/group/digest.c src/group/digest.h \
	src/group/failure.c src/group/failure.h \
	src/group/identity.c src/group/identity.h \
	src/group/judge.c src/group/judge.h \
	src/group/recurrence.c src/group/recurrence.h \
	src/group/resolution.c src/group/resolution.h \
	src/group/story.c src/group/story.h
