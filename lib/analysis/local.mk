libinternal_la_SOURCES += \
	lib/analysis/diff.c \
	lib/analysis/diff.h \
	lib/analysis/findings.c \
	lib/analysis/findings.h \
	lib/analysis/gate.c \
	lib/analysis/rule.c \
	lib/analysis/rule.h \
	lib/analysis/rules.c
