libinternal_la_SOURCES += \
	lib/input/codec.h \
	lib/input/gzip.c \
	lib/input/lz4.c \
	lib/input/seekable.c \
	lib/input/seekable.h \
	lib/input/unpacker.c \
	lib/input/unpacker.h \
	lib/input/zip.c \
	lib/input/zip_directory.c \
	lib/input/zip_directory.h \
	lib/input/zip_entry.c \
	lib/input/zip_entry.h \
	lib/input/zlib_stream.c \
	lib/input/zlib_stream.h \
	lib/input/zstd.c \
	lib/input/zstd_memory.h
