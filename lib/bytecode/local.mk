libinternal_la_SOURCES += \
	lib/bytecode/class_file.c \
	lib/bytecode/class_file.h \
	lib/bytecode/classes.c \
	lib/bytecode/classpath.c \
	lib/bytecode/constants.c \
	lib/bytecode/constants.h \
	lib/bytecode/descriptor.c \
	lib/bytecode/descriptor.h \
	lib/bytecode/disassembly.c \
	lib/bytecode/flow.c \
	lib/bytecode/flow.h \
	lib/bytecode/instructions.c \
	lib/bytecode/instructions.h \
	lib/bytecode/jar.c \
	lib/bytecode/jar.h \
	lib/bytecode/opcodes.c \
	lib/bytecode/opcodes.h \
	lib/bytecode/slot_map.c \
	lib/bytecode/source_map.c \
	lib/bytecode/source_map.h \
	lib/bytecode/storage.c
