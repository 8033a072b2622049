libbotdigest_a_SOURCES += \
	src/model/address.c src/model/address.h \
	src/model/branch_commit.c src/model/branch_commit.h \
	src/model/build.c src/model/build.h \
	src/model/cause.c src/model/cause.h \
	src/model/commit.c src/model/commit.h \
	src/model/failure.c src/model/failure.h \
	src/model/judged_cause.h \
	src/model/filter.c src/model/filter.h \
	src/model/finding.c src/model/finding.h \
	src/model/incident.c src/model/incident.h \
	src/model/llvm_tree.c src/model/llvm_tree.h \
	src/model/mail_counts.c src/model/mail_counts.h \
	src/model/note.c src/model/note.h \
	src/model/parsed_mail.c src/model/parsed_mail.h \
	src/model/person.c src/model/person.h \
	src/model/presence.c src/model/presence.h \
	src/model/project.c src/model/project.h \
	src/model/pull.c src/model/pull.h \
	src/model/pull_event.c src/model/pull_event.h \
	src/model/raw_mail.h \
	src/model/recipient.c src/model/recipient.h \
	src/model/relation.c src/model/relation.h \
	src/model/report.c src/model/report.h \
	src/model/schedule.c src/model/schedule.h \
	src/model/site_path.c src/model/site_path.h \
	src/model/token.c src/model/token.h \
	src/model/verdict.c src/model/verdict.h \
	src/model/wildcards.c src/model/wildcards.h \
	src/model/window.c src/model/window.h
