libinternal_la_SOURCES += \
	lib/input/codec.h \
	lib/input/gzip.c \
	lib/input/store.c \
	lib/input/store.h \
	lib/input/unpacker.c \
	lib/input/unpacker.h \
	lib/input/zlib_stream.c \
	lib/input/zlib_stream.h \
	lib/input/zstd.c \
	lib/input/zstd_memory.h
