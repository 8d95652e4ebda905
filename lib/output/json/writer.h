/* JSON, through cJSON. A document's outer object and arrays are streamed, and each record within
 * them is a small tree, so that long output needs little memory. Keys and texts are borrowed until
 * the record is written. Any `parent` may be NULL, after memory has run out. */
#ifndef JFRF_OUTPUT_JSON_WRITER_H
#define JFRF_OUTPUT_JSON_WRITER_H

#include "output/writer.h"

#include <cJSON.h>

/* Adds `item` to an object, or to an array if `key` is NULL, and returns it. */
cJSON *jfrf_json_add(struct jfrf_writer *w, cJSON *parent, const char *key, cJSON *item);

cJSON *jfrf_json_object(struct jfrf_writer *w, cJSON *parent, const char *key);
cJSON *jfrf_json_array(struct jfrf_writer *w, cJSON *parent, const char *key);
void jfrf_json_null(struct jfrf_writer *w, cJSON *parent, const char *key);
void jfrf_json_text(struct jfrf_writer *w, cJSON *parent, const char *key, const char *text);
void jfrf_json_flag(struct jfrf_writer *w, cJSON *parent, const char *key, bool flag);

/* Exact, where cJSON's own numbers lose digits from 10^15. */
void jfrf_json_count(struct jfrf_writer *w, cJSON *parent, const char *key, uint64_t count);
void jfrf_json_integer(struct jfrf_writer *w, cJSON *parent, const char *key, int64_t integer);

/* With six decimals at most. The second takes a negative one for unknown. */
void jfrf_json_real(struct jfrf_writer *w, cJSON *parent, const char *key, double real);
void jfrf_json_real_or_null(struct jfrf_writer *w, cJSON *parent, const char *key, double real);

/* Appends `item` on one line, with no control character left raw, and deletes it. */
void jfrf_json_print(struct jfrf_writer *w, cJSON *item);

/* The streamed part. `key` is NULL inside an array. */
void jfrf_json_open(struct jfrf_writer *w, const char *key, char bracket);
void jfrf_json_item(struct jfrf_writer *w, const char *key, cJSON *item);
void jfrf_json_close(struct jfrf_writer *w, char bracket);

/* Opens a document with its "schema", and ends one. */
void jfrf_json_begin(struct jfrf_writer *w, const char *schema);
void jfrf_json_end(struct jfrf_writer *w);

#endif
