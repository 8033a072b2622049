libbotdigest_a_SOURCES += \
	src/mail/automatic.c src/mail/automatic.h \
	src/mail/bounce.c src/mail/bounce.h \
	src/mail/commit_mail.c src/mail/commit_mail.h \
	src/mail/head.c src/mail/head.h \
	src/mail/intent.c src/mail/intent.h \
	src/mail/letter.c src/mail/letter.h \
	src/mail/mime.h \
	src/mail/opening.c src/mail/opening.h \
	src/mail/own_words.c src/mail/own_words.h \
	src/mail/plain_digest.c src/mail/plain_digest.h \
	src/mail/pull_mail.c src/mail/pull_mail.h \
	src/mail/recognise.c src/mail/recognise.h \
	src/mail/report_mail.c src/mail/report_mail.h \
	src/mail/subject.c src/mail/subject.h \
	src/mail/triage.c src/mail/triage.h
