/* Where a Java native method's arguments live on entry to its C function, in the JDK's terms. */
#ifndef JFRFRAMES_STORAGE_H
#define JFRFRAMES_STORAGE_H

#include "core.h"

typedef enum jfrf_abi {
    JFRF_ABI_UNKNOWN,
    JFRF_ABI_SYSV,   /**< x86-64, except on Windows. */
    JFRF_ABI_WIN64,  /**< x86-64 on Windows. */
    JFRF_ABI_AAPCS64 /**< AArch64. Apple's variant packs the stack, and is not covered. */
} jfrf_abi;

/** "sysv", "win64" or "aapcs64", which are static; NULL for any other value. */
JFRF_API const char *jfrf_abi_name(jfrf_abi abi);

/** For the `os` and `architecture` of a jfrf_recording. Either may be NULL. */
JFRF_API jfrf_abi jfrf_abi_of_machine(const char *os, const char *architecture);

typedef enum jfrf_storage_type {
    JFRF_STORAGE_INTEGER,
    JFRF_STORAGE_VECTOR,
    JFRF_STORAGE_STACK
} jfrf_storage_type;

/** "integer", "vector" or "stack", which are static; NULL for any other value. */
JFRF_API const char *jfrf_storage_type_name(jfrf_storage_type type);

/** A register or a place on the stack, as the JDK's VMStorage. A fixed value. */
typedef struct jfrf_storage {
    jfrf_storage_type type;
    uint16_t segment_mask_or_size; /**< The parts of a register, or bytes on the stack. */
    /** The hardware's number for a register. An offset is from the caller's side: before the
     *  return address, and without Win64's shadow space. */
    int32_t index_or_offset;
    char debug_name[20]; /**< "rdi", "xmm0", "r0", "v0" or "Stack@8" */
} jfrf_storage;

/** Equality and hash take in all four members, so `xmm0` is not `v0`. */
JFRF_API bool jfrf_storage_equal(jfrf_storage a, jfrf_storage b);
JFRF_API uint64_t jfrf_storage_hash(jfrf_storage storage);

/** A fixed value. */
typedef struct jfrf_storage_text {
    char text[128];
} jfrf_storage_text;

/** "{type=integer, segment_mask_or_size=15, index_or_offset=7, debug_name=rdi}" */
JFRF_API jfrf_storage_text jfrf_storage_to_text(jfrf_storage storage);

/** Java allows 255 parameters, and JNI adds two. */
#define JFRF_MOST_NATIVE_ARGUMENTS 257

/** A fixed value. */
typedef struct jfrf_native_value {
    char kind; /**< A descriptor's letter; 'L' for any pointer, and 'V' for no result. */
    jfrf_storage storage;
} jfrf_native_value;

/** A fixed value. */
typedef struct jfrf_native_call {
    size_t count;
    /** `JNIEnv *`, then the receiver or class, then the method's own. */
    jfrf_native_value arguments[JFRF_MOST_NATIVE_ARGUMENTS];
    jfrf_native_value result;
} jfrf_native_call;

/** Places the arguments and the result of a native method with a descriptor such as "([BIJ)Z".
 *  A malformed descriptor is JFRF_INVALID_ARGUMENT. */
JFRF_API jfrf_status jfrf_native_call_arrange(const char *descriptor, jfrf_abi abi,
                                              jfrf_native_call *call, jfrf_error *error);

#endif
