libinternal_la_SOURCES += \
	lib/bytecode/class_file.h \
	lib/bytecode/constants.h \
	lib/bytecode/descriptor.c \
	lib/bytecode/descriptor.h \
	lib/bytecode/instructions.h
