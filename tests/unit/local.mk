unit_tests = \
	tests/unit/layouts.c \
	tests/unit/samples.c
