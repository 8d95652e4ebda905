/* Texts that columns refer to by number. Ids depend on the order of reading, so the page never
 * shows them: it is sorted by their ranks, and numbers a text when it first uses it. */
#ifndef JFRF_OUTPUT_HTML_DICTIONARY_H
#define JFRF_OUTPUT_HTML_DICTIONARY_H

#include "output/html/column.h"

/* Zeroed but for the column's context, it is empty. */
struct jfrf_dictionary {
    struct jfrf_interned texts;
    jfrf_ids ranks;   /* by id, once it is ranked */
    jfrf_ids ids;     /* by rank */
    jfrf_ids numbers; /* by id, plus one; 0 until it is used */
    uint32_t used;
    struct jfrf_buffer column;
};

/* Returns the text's id. */
uint32_t jfrf_dictionary_add(struct jfrf_dictionary *dictionary, struct jfrf_bytes text);

/* Call this once all are added. */
void jfrf_dictionary_rank(struct jfrf_dictionary *dictionary);

/* Appends the number of a text to another column. */
void jfrf_dictionary_use(struct jfrf_dictionary *dictionary, uint32_t id, struct jfrf_buffer *out);

/* Packs the texts that were used, and starts numbering afresh. */
void jfrf_dictionary_pack(struct jfrf_dictionary *dictionary, struct jfrf_packer *packer,
                          cJSON *parent, const char *key);

void jfrf_dictionary_release(struct jfrf_dictionary *dictionary);

#endif
