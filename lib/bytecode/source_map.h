/* Kotlin numbers the lines of inlined code from past the end of the file, and says where they came
 * from in a SourceDebugExtension. That is a source map of JSR 45. */
#ifndef JFRF_BYTECODE_SOURCE_MAP_H
#define JFRF_BYTECODE_SOURCE_MAP_H

#include "bytecode/class_file.h"

/* Gives inlined code the line that calls it, in the line tables of the class's methods. The JVM
 * does not check the attribute, so what is malformed, or another language's, is passed over. */
void jfrf_apply_source_map(jfrf_class *java_class, struct jfrf_cursor attribute);

#endif
