libbotdigest_a_SOURCES += \
	src/view/card.c src/view/card.h \
	src/view/digest_model.c src/view/digest_model.h \
	src/view/history.c src/view/history.h \
	src/view/json.c src/view/json.h \
	src/view/load.c src/view/load.h \
	src/view/phrase.c src/view/phrase.h \
	src/view/privacy.c src/view/privacy.h \
	src/view/sections.c src/view/sections.h \
	src/view/selection.c src/view/selection.h \
	src/view/view.h
