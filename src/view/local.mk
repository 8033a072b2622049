libbotdigest_a_SOURCES += \
	src/view/at_commit.c src/view/at_commit.h \
	src/view/builder_scope.c src/view/builder_scope.h \
	src/view/builder_status.c src/view/builder_status.h \
	src/view/card.c src/view/card.h \
	src/view/card_context.h \
	src/view/card_extent.c src/view/card_extent.h \
	src/view/caveats.c src/view/caveats.h \
	src/view/digest.c src/view/digest.h \
	src/view/digest_model.c src/view/digest_model.h \
	src/view/discussion.c src/view/discussion.h \
	src/view/headline.c src/view/headline.h \
	src/view/json.c src/view/json.h \
	src/view/left_out.c src/view/left_out.h \
	src/view/links.c src/view/links.h \
	src/view/load.c src/view/load.h \
	src/view/noise.c src/view/noise.h \
	src/view/outline.c src/view/outline.h \
	src/view/phrase.c src/view/phrase.h \
	src/view/privacy.c src/view/privacy.h \
	src/view/pull_model.c src/view/pull_model.h \
	src/view/reason.c src/view/reason.h \
	src/view/revert_card.c src/view/revert_card.h \
	src/view/reverts.c src/view/reverts.h \
	src/view/sections.c src/view/sections.h \
	src/view/show.c src/view/show.h \
	src/view/table.c src/view/table.h \
	src/view/view.h
