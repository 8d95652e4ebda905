check_PROGRAMS += tests/print-classes
tests_print_classes_SOURCES = tests/tools/print_classes.c
tests_print_classes_CPPFLAGS = $(TEST_CPPFLAGS)
tests_print_classes_LDADD = libinternal.la

check_PROGRAMS += tests/print-storage
tests_print_storage_SOURCES = tests/tools/print_storage.c
tests_print_storage_CPPFLAGS = $(TEST_CPPFLAGS)
tests_print_storage_LDADD = libinternal.la
