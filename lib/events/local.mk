libinternal_la_SOURCES += \
	lib/events/chunk_events.c \
	lib/events/chunk_events.h \
	lib/events/event_rows.c \
	lib/events/event_rows.h \
	lib/events/field_path.c \
	lib/events/field_path.h \
	lib/events/field_reader.c \
	lib/events/field_reader.h \
	lib/events/field_text.c \
	lib/events/field_text.h \
	lib/events/open_chunk.c \
	lib/events/open_chunk.h \
	lib/events/record.c \
	lib/events/sites.c \
	lib/events/sites.h \
	lib/events/spans.c \
	lib/events/spans.h
