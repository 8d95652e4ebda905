libinternal_la_SOURCES += \
	lib/frames/bulk_translation.c \
	lib/frames/class_names.c \
	lib/frames/class_names.h \
	lib/frames/frame_types.c \
	lib/frames/frame_types.h \
	lib/frames/named_fields.c \
	lib/frames/named_fields.h \
	lib/frames/resolve_stacks.c \
	lib/frames/resolve_stacks.h \
	lib/frames/resolver.c \
	lib/frames/resolver.h \
	lib/frames/stack_loader.c \
	lib/frames/stack_loader.h \
	lib/frames/symbols.c \
	lib/frames/symbols.h \
	lib/frames/translation.c \
	lib/frames/translation.h
