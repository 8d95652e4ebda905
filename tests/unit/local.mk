unit_tests = \
	tests/unit/bad_input.c \
	tests/unit/containers.c \
	tests/unit/cursor.c \
	tests/unit/cuts.c \
	tests/unit/diff.c \
	tests/unit/exports.c \
	tests/unit/filters.c \
	tests/unit/findings.c \
	tests/unit/folders.c \
	tests/unit/frame_types.c \
	tests/unit/hostile.c \
	tests/unit/layouts.c \
	tests/unit/legacy.c \
	tests/unit/library.c \
	tests/unit/limits.c \
	tests/unit/names.c \
	tests/unit/page.c \
	tests/unit/out_of_memory.c \
	tests/unit/profiles.c \
	tests/unit/salvage.c \
	tests/unit/samples.c \
	tests/unit/scenarios.c \
	tests/unit/strings.c \
	tests/unit/text_report.c \
	tests/unit/varints.c \
	tests/unit/zips.c
