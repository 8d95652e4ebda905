libinternal_la_SOURCES += \
	lib/samples/callback.c \
	lib/samples/callback.h \
	lib/samples/chunk_samples.c \
	lib/samples/chunk_samples.h \
	lib/samples/counter.c \
	lib/samples/counter.h \
	lib/samples/groups.h \
	lib/samples/input_samplers.c \
	lib/samples/input_samplers.h \
	lib/samples/own_samples.c \
	lib/samples/own_samples.h \
	lib/samples/row_totals.c \
	lib/samples/row_totals.h \
	lib/samples/sample_counts.c \
	lib/samples/sample_counts.h \
	lib/samples/sample_reader.c \
	lib/samples/sample_reader.h \
	lib/samples/samplers.c \
	lib/samples/samplers.h \
	lib/samples/stack_totals.c \
	lib/samples/stack_totals.h \
	lib/samples/thinning.c \
	lib/samples/thinning.h
