libinternal_la_SOURCES += \
	lib/format/chunk.c \
	lib/format/chunk.h \
	lib/format/header.c \
	lib/format/header.h \
	lib/format/legacy.c \
	lib/format/legacy.h \
	lib/format/metadata.c \
	lib/format/metadata.h \
	lib/format/near_miss.c \
	lib/format/near_miss.h \
	lib/format/pools.c \
	lib/format/pools.h \
	lib/format/scan.c \
	lib/format/scan.h \
	lib/format/skip.c \
	lib/format/skip.h \
	lib/format/splitter.c \
	lib/format/splitter.h \
	lib/format/stacks.c \
	lib/format/stacks.h \
	lib/format/text.c \
	lib/format/text.h \
	lib/format/types.c \
	lib/format/types.h \
	lib/format/value.c \
	lib/format/value.h
