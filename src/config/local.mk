libbotdigest_a_SOURCES += src/config/config.h src/config/secret.c src/config/secret.h
