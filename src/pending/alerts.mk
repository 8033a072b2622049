libbotdigest_a_SOURCES += \
	src/store/recent.c src/store/recent.h \
	src/view/revert_card.c src/view/revert_card.h \
	src/view/reverts.c src/view/reverts.h
builtin_templates += templates/reverted.html templates/reverted.txt
