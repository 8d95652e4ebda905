libinternal_la_SOURCES += \
	lib/events/chunk_events.c \
	lib/events/chunk_events.h \
	lib/events/record.c
