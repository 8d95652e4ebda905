/* Tells the user's own code from the libraries that it runs on. */
#ifndef JFRF_REQUEST_LIBRARIES_H
#define JFRF_REQUEST_LIBRARIES_H

#include <stdbool.h>

/* Whether a class is of a well-known server, framework, driver or agent. */
bool jfrf_is_library_class(const char *class_name);

#endif
