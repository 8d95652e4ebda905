libinternal_la_SOURCES += \
	lib/profile/accessors.c \
	lib/profile/chunk_job.c \
	lib/profile/chunk_job.h \
	lib/profile/class_lookup.c \
	lib/profile/class_lookup.h \
	lib/profile/coverage.c \
	lib/profile/coverage.h \
	lib/profile/cpu_summary.c \
	lib/profile/cpu_summary.h \
	lib/profile/end_input.c \
	lib/profile/final_warnings.c \
	lib/profile/finish.c \
	lib/profile/input_counts.c \
	lib/profile/input_counts.h \
	lib/profile/input_summary.c \
	lib/profile/input_summary.h \
	lib/profile/measure.c \
	lib/profile/measure.h \
	lib/profile/measure_summary.c \
	lib/profile/measure_summary.h \
	lib/profile/profile.c \
	lib/profile/profile.h \
	lib/profile/source_lines.c \
	lib/profile/tables.c \
	lib/profile/tables.h \
	lib/profile/warnings.c \
	lib/profile/warnings.h
