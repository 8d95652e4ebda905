/* The JVM's own readings over time, for the page's charts. */
#ifndef JFRF_OUTPUT_HTML_SERIES_H
#define JFRF_OUTPUT_HTML_SERIES_H

#include "output/json/writer.h"

/* Adds those that were recorded to an array, each as a `Series` of page/model.d.ts. */
void jfrf_add_series(struct jfrf_writer *writer, const jfrf_stats *stats, cJSON *array);

#endif
