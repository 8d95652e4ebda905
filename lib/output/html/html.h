#ifndef JFRF_OUTPUT_HTML_HTML_H
#define JFRF_OUTPUT_HTML_HTML_H

#include "output/writer.h"

/* The files of page/ as one string, which page/local.mk makes. */
extern const unsigned char jfrf_page[];

jfrf_profile_writer jfrf_write_html;
jfrf_diff_writer jfrf_write_diff_html;

#endif
