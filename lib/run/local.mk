libinternal_la_SOURCES += \
	lib/run/add_input.c \
	lib/run/feed.c \
	lib/run/feed.h \
	lib/run/files.c \
	lib/run/folders.c \
	lib/run/folders.h \
	lib/run/follower.c \
	lib/run/follower.h \
	lib/run/held_chunk.c \
	lib/run/held_chunk.h \
	lib/run/live_jvms.c \
	lib/run/live_jvms.h \
	lib/run/merge.c \
	lib/run/outputs.c \
	lib/run/outputs.h \
	lib/run/paths.c \
	lib/run/pipeline.c \
	lib/run/pipeline.h \
	lib/run/reader.c \
	lib/run/reader.h \
	lib/run/recent_chunks.c \
	lib/run/recent_chunks.h \
	lib/run/resaving.c \
	lib/run/resaving.h \
	lib/run/reuse.c \
	lib/run/reuse.h \
	lib/run/watcher.c
