libbotdigest_a_SOURCES += src/store/recent_names.c src/store/recent_names.h
libbotdigest_a_SOURCES += src/model/wildcards.c src/model/wildcards.h
