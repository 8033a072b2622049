libbotdigest_a_SOURCES += src/model/mail_counts.c src/model/mail_counts.h
