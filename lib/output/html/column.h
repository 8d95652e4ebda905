/* A column is varints, or texts that each end in a NUL. The page has it deflated, in base64. */
#ifndef JFRF_OUTPUT_HTML_COLUMN_H
#define JFRF_OUTPUT_HTML_COLUMN_H

#include "output/json/writer.h"

/* Writes columns, and adds up their sizes. */
struct jfrf_packer {
    struct jfrf_writer *writer;
    size_t plain_bytes, packed_bytes;
};

/* Adds the column to a JSON object, and releases it. */
void jfrf_pack_column(struct jfrf_packer *packer, cJSON *parent, const char *key,
                      struct jfrf_buffer *column);

#endif
