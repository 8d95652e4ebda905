libinternal_la_SOURCES += \
	lib/aggregate/aggregate.h \
	lib/aggregate/by_key.c \
	lib/aggregate/counts.c \
	lib/aggregate/counts.h \
	lib/aggregate/encoding.c \
	lib/aggregate/encoding.h \
	lib/aggregate/endpoints.c \
	lib/aggregate/endpoints.h \
	lib/aggregate/histogram.c \
	lib/aggregate/ranges.h \
	lib/aggregate/scalar.c \
	lib/aggregate/series.c \
	lib/aggregate/time_axis.c \
	lib/aggregate/time_axis.h \
	lib/aggregate/top.c \
	lib/aggregate/top.h
