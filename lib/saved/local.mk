libinternal_la_SOURCES += \
	lib/saved/check_fields.c \
	lib/saved/check_request.c \
	lib/saved/load.c \
	lib/saved/load_samples.c \
	lib/saved/load_symbols.c \
	lib/saved/loader.h \
	lib/saved/save.c \
	lib/saved/saved.h \
	lib/saved/version_1.c \
	lib/saved/version_2.c
