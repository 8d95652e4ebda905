/* The metadata event: a table of strings, then a tree of elements that declares the types. */
#ifndef JFRF_FORMAT_METADATA_H
#define JFRF_FORMAT_METADATA_H

#include "base/cursor.h"
#include "format/types.h"

/* Fills in empty `types` from the bytes that begin with the count of strings. */
jfrf_status jfrf_metadata_read(struct jfrf_context *context, struct jfrf_cursor c,
                               struct jfrf_types *types, jfrf_error *error);

#endif
