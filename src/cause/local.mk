libbotdigest_a_SOURCES += \
	src/cause/block.c src/cause/block.h \
	src/cause/builder.c \
	src/cause/clue.c src/cause/clue.h \
	src/cause/compiler.c \
	src/cause/crash.c \
	src/cause/death.c src/cause/death.h \
	src/cause/diagnose.c src/cause/diagnose.h \
	src/cause/diff.c src/cause/diff.h \
	src/cause/docs.c \
	src/cause/fallback.c src/cause/fallback.h \
	src/cause/line.c src/cause/line.h \
	src/cause/lineup.c src/cause/lineup.h \
	src/cause/linker.c \
	src/cause/lit.c src/cause/lit.h \
	src/cause/machine.c \
	src/cause/mark.c src/cause/mark.h \
	src/cause/path.c src/cause/path.h \
	src/cause/python.c \
	src/cause/rule.c src/cause/rule.h \
	src/cause/sanitizer.c \
	src/cause/signature.c src/cause/signature.h \
	src/cause/split.c src/cause/split.h \
	src/cause/stack.c src/cause/stack.h \
	src/cause/suite.c src/cause/suite.h \
	src/cause/symbol.c src/cause/symbol.h \
	src/cause/topic.c src/cause/topic.h \
	src/cause/unit.c \
	src/cause/window.c src/cause/window.h

check_PROGRAMS += \
	tests/unit/cause_names_test \
	tests/unit/diagnose_limits_test \
	tests/unit/diagnose_test

EXTRA_DIST += tests/logs
