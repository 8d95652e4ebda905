libinternal_la_SOURCES += \
	lib/output/diff_json.c \
	lib/output/diff_report.c \
	lib/output/formats.c \
	lib/output/json.c \
	lib/output/json_parts.c \
	lib/output/json_parts.h \
	lib/output/json_writer.c \
	lib/output/json_writer.h \
	lib/output/report.c \
	lib/output/report.h \
	lib/output/report_findings.c \
	lib/output/report_heading.c \
	lib/output/report_timeline.c \
	lib/output/terminal.c \
	lib/output/terminal.h \
	lib/output/writer.c \
	lib/output/writer.h
