/* Class files, and which of a frame's local slots hold objects.
 *
 * Class names have dots, as in a profile. Strings are valid UTF-8, but may hold control characters.
 * Classes and slot maps never change, so any number of threads may use them. */
#ifndef JFRFRAMES_BYTECODE_H
#define JFRFRAMES_BYTECODE_H

#include "core.h"

/** Use each from one thread at a time. */
typedef struct jfrf_classpath jfrf_classpath;
typedef struct jfrf_class jfrf_class;
typedef struct jfrf_slot_map jfrf_slot_map;

/** Zero is the default of every member. */
typedef struct jfrf_class_options {
    size_t size;              /**< sizeof this struct, so that it can grow. */
    unsigned release;         /**< Of Java, such as 21, for multi-release jars; 0 is the newest. */
    size_t memory_limit;      /**< In bytes; 0 is none. */
    jfrf_allocator allocator; /**< Must outlive all that is made with it. */
} jfrf_class_options;

/** Some of a method's access flags. */
enum {
    JFRF_METHOD_STATIC = 0x0008,
    JFRF_METHOD_SYNCHRONIZED = 0x0020,
    JFRF_METHOD_NATIVE = 0x0100,
    JFRF_METHOD_ABSTRACT = 0x0400
};

/** Borrowed from its class. Only the library makes these, and they may grow at their end. */
typedef struct jfrf_java_method {
    const char *class_name, *name, *descriptor;
    uint32_t flags;
    uint32_t code_size; /**< In bytes; 0 for a native or abstract method. */
    uint32_t max_locals, max_stack;
} jfrf_java_method;

/** A set of local slots: slot `n` is bit `n % 64` of `words[n / 64]`. A fixed value. */
typedef struct jfrf_slots {
    uint32_t count; /**< Of all slots, set or not. The bits from here on are zero. */
    uint64_t words[1024];
} jfrf_slots;

/** False past the last slot, and for NULL. */
JFRF_API bool jfrf_slots_has(const jfrf_slots *slots, uint32_t slot);

/** `path` lists folders, jars and jmods, with `:` between. A folder stands for its class files and
 *  then its jars and jmods, and a folder's `*` for those archives alone. An entry that is missing
 *  or damaged is an error that names it. `options` may be NULL. The caller frees `*classpath`. */
JFRF_API jfrf_status jfrf_classpath_open(const char *path, const jfrf_class_options *options,
                                         jfrf_classpath **classpath, jfrf_error *error);

/** The first class of this name, borrowed until the class path is freed, or JFRF_NOT_FOUND. */
JFRF_API jfrf_status jfrf_classpath_find_class(jfrf_classpath *classpath, const char *class_name,
                                               const jfrf_class **found, jfrf_error *error);

/** As jfrf_classpath_find_class(), and then jfrf_class_find_method(). */
JFRF_API jfrf_status jfrf_classpath_find_method(jfrf_classpath *classpath, const char *class_name,
                                                const char *name, const char *descriptor,
                                                const jfrf_java_method **found, jfrf_error *error);

JFRF_API void jfrf_classpath_free(jfrf_classpath *classpath); /**< Accepts NULL. */

/** Reads a copy of a class file's bytes. `options` may be NULL. The caller frees `*result`. */
JFRF_API jfrf_status jfrf_class_read(const void *bytes, size_t size,
                                     const jfrf_class_options *options, jfrf_class **result,
                                     jfrf_error *error);

/** The methods in the order of the file, or NULL past the last. */
JFRF_API const jfrf_java_method *jfrf_class_method(const jfrf_class *java_class, size_t index);

/** Gives JFRF_NOT_FOUND unless the class itself declares the method. */
JFRF_API jfrf_status jfrf_class_find_method(const jfrf_class *java_class, const char *name,
                                            const char *descriptor, const jfrf_java_method **found,
                                            jfrf_error *error);

JFRF_API void jfrf_class_free(jfrf_class *java_class); /**< Accepts NULL. */

/** The slots that hold references as a method is entered, the receiver's among them. `slots->count`
 *  is how many the arguments take. A malformed descriptor is JFRF_INVALID_ARGUMENT. */
JFRF_API jfrf_status jfrf_argument_references(const char *descriptor, bool is_static,
                                              jfrf_slots *slots, jfrf_error *error);

/** Follows every path through a method once, for any number of questions. The caller frees `*map`,
 *  before the method's class. */
JFRF_API jfrf_status jfrf_slot_map_new(const jfrf_java_method *method, jfrf_slot_map **map,
                                       jfrf_error *error);

/** The slots that some path from the instruction at `bci` reads as a reference before it writes
 *  them. An index past the code or inside an instruction is JFRF_INVALID_ARGUMENT. */
JFRF_API jfrf_status jfrf_live_references(const jfrf_slot_map *map, uint32_t bci, jfrf_slots *slots,
                                          jfrf_error *error);

JFRF_API void jfrf_slot_map_free(jfrf_slot_map *map); /**< Accepts NULL. */

/** The variable that a slot holds at `bci`, or NULL if no LocalVariableTable names it. */
JFRF_API const char *jfrf_slot_name(const jfrf_java_method *method, uint32_t bci, uint32_t slot);

#endif
