support_sources = \
	tests/support/archives.c \
	tests/support/archives.h \
	tests/support/builder.c \
	tests/support/builder.h \
	tests/support/builder_internal.h \
	tests/support/builder_jvm.c \
	tests/support/builder_metadata.c \
	tests/support/builder_types.c \
	tests/support/builder_values.c \
	tests/support/bytes.c \
	tests/support/bytes.h \
	tests/support/command.c \
	tests/support/command.h \
	tests/support/figures.c \
	tests/support/figures.h \
	tests/support/files.c \
	tests/support/files.h \
	tests/support/inputs.c \
	tests/support/inputs.h \
	tests/support/legacy_builder.c \
	tests/support/legacy_builder.h \
	tests/support/outputs.c \
	tests/support/outputs.h \
	tests/support/reports.c \
	tests/support/reports.h \
	tests/support/varied.c \
	tests/support/varied.h
