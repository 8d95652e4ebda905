/* Any event of any type, by the names of its fields.
 *
 * Set `on_chunk` in the options, most often with JFRF_DETAIL_FACTS. The chunk, and all the types,
 * records and strings that come from it, are borrowed until the callback returns. */
#ifndef JFRFRAMES_EVENTS_H
#define JFRFRAMES_EVENTS_H

#include "profile.h"

typedef struct jfrf_type jfrf_type;

JFRF_API const jfrf_chunk_info *jfrf_chunk_describe(const jfrf_chunk_view *chunk);

/** The types that the chunk declares, or NULL past the last. */
JFRF_API const jfrf_type *jfrf_chunk_type(const jfrf_chunk_view *chunk, size_t index);

JFRF_API const char *jfrf_type_name(const jfrf_type *type); /**< "jdk.ThreadPark", "long" */
JFRF_API bool jfrf_type_is_event(const jfrf_type *type);

/* These give NULL, or false, past the last field. An array's type is that of its elements. */
JFRF_API const char *jfrf_type_field_name(const jfrf_type *type, size_t index);
JFRF_API const jfrf_type *jfrf_type_field_type(const jfrf_type *type, size_t index);
JFRF_API bool jfrf_type_field_is_array(const jfrf_type *type, size_t index);

/** An event, or any value inside one. A fixed value: copy it freely. Its members are private. */
typedef struct jfrf_record {
    jfrf_chunk_view *chunk;
    uint64_t place[3];
} jfrf_record;

/** Yields the next event in file order, which is not time order, and then JFRF_END. The options
 *  `event`, `thread`, `from`, `to`, `where` and `slower_than` choose among them. Here `event` is a
 *  list with commas, of names that may have globs and may leave out their package:
 *  "jdk.GC*,ThreadPark". */
JFRF_API jfrf_status jfrf_chunk_next_event(jfrf_chunk_view *chunk, jfrf_record *event);

JFRF_API const jfrf_type *jfrf_record_type(const jfrf_record *record); /**< NULL for NULL. */

/* A path is field names and array indexes with dots between, as in
 * "stackTrace.frames.0.method.name", or "" for the record itself. Constants are followed, and
 * wrappers such as Symbol are opened.
 *
 * JFRF_NOT_FOUND: there is no such field or index. JFRF_NULL_VALUE: the value, or one on the way to
 * it, is null. JFRF_INVALID_ARGUMENT: it has another type. A failure gives zero or NULL. */
JFRF_API jfrf_status jfrf_record_get(const jfrf_record *record, const char *path,
                                     jfrf_record *value);
JFRF_API jfrf_status jfrf_record_length(const jfrf_record *record, const char *path,
                                        size_t *length);
JFRF_API jfrf_status jfrf_record_boolean(const jfrf_record *record, const char *path, bool *value);
/** As recorded, of a byte, char, short, int or long. Cast an unsigned long to uint64_t. */
JFRF_API jfrf_status jfrf_record_integer(const jfrf_record *record, const char *path,
                                         int64_t *value);
/** Of any number. */
JFRF_API jfrf_status jfrf_record_real(const jfrf_record *record, const char *path, double *value);
/** A timestamp since the epoch, or a timespan, whatever unit it was recorded in. */
JFRF_API jfrf_status jfrf_record_nanoseconds(const jfrf_record *record, const char *path,
                                             int64_t *value);
/** An amount of data, whether it was recorded in bytes or in bits. */
JFRF_API jfrf_status jfrf_record_bytes(const jfrf_record *record, const char *path, double *value);
/** Valid UTF-8 with a NUL after it, and perhaps in it. `size` may be NULL. The text lives until the
 *  next call of jfrf_chunk_next_event(). */
JFRF_API jfrf_status jfrf_record_text(const jfrf_record *record, const char *path,
                                      const char **text, size_t *size);

/* For many events. Walk with these, and read the record that they give with the path "". */

typedef struct jfrf_path jfrf_path;

/** Compiles a path for this chunk's records, of any type. NULL if memory has run out. */
JFRF_API jfrf_path *jfrf_chunk_path(jfrf_chunk_view *chunk, const char *text);
/** As jfrf_record_get(), but parses nothing, and looks a name up only when the type changes. */
JFRF_API jfrf_status jfrf_record_at(const jfrf_record *record, jfrf_path *path, jfrf_record *value);
JFRF_API jfrf_status jfrf_record_element(const jfrf_record *array, size_t index,
                                         jfrf_record *element);
/** A key for a cache: it is the same wherever the chunk refers to one constant, such as a stack,
 *  and differs for others of the type. It is 0 for a number or a boolean, and for NULL. */
JFRF_API uint32_t jfrf_record_id(const jfrf_record *record);

#endif
