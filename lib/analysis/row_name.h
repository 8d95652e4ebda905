/* A row's name, as findings and outputs spell it. */
#ifndef JFRF_ANALYSIS_ROW_NAME_H
#define JFRF_ANALYSIS_ROW_NAME_H

#include "base/buffer.h"

#include <jfrframes/profile.h>

/* Appends `Class.method:line`, as far as the row has them. */
static inline void jfrf_put_row_name(struct jfrf_buffer *out, const jfrf_row *row)
{
    if (*row->descriptor && *row->class_name)
        jfrf_putf(out, "%s.", row->class_name);
    jfrf_put_text(out, row->name);
    if (row->line)
        jfrf_putf(out, ":%d", row->line);
}

#endif
