libinternal_la_SOURCES += \
	lib/analysis/diff.c \
	lib/analysis/diff.h \
	lib/analysis/findings.c \
	lib/analysis/findings.h \
	lib/analysis/gate.c \
	lib/analysis/method/frame.c \
	lib/analysis/method/inspection.c \
	lib/analysis/method/inspection.h \
	lib/analysis/method/names.c \
	lib/analysis/method/names.h \
	lib/analysis/method/places.c \
	lib/analysis/rule.c \
	lib/analysis/rule.h \
	lib/analysis/totals.c \
	lib/analysis/totals.h \
	lib/analysis/wait_load.c \
	lib/analysis/wait_load.h \
	lib/analysis/wait_sites.c \
	lib/analysis/wait_sites.h
