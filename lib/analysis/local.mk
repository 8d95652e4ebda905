libinternal_la_SOURCES += \
	lib/analysis/classes.c \
	lib/analysis/classes.h \
	lib/analysis/diff.c \
	lib/analysis/diff.h \
	lib/analysis/findings.c \
	lib/analysis/findings.h \
	lib/analysis/gate.c \
	lib/analysis/method.c \
	lib/analysis/method.h \
	lib/analysis/method_frame.c \
	lib/analysis/method_names.c \
	lib/analysis/method_names.h \
	lib/analysis/method_places.c \
	lib/analysis/rule.c \
	lib/analysis/rule.h \
	lib/analysis/rules.c
