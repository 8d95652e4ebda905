libinternal_la_SOURCES += \
	lib/saved/read.c \
	lib/saved/saved.h \
	lib/saved/write.c
