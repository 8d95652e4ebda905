/* Each aggregate against a plain sum of the same observations. */
#include <criterion/criterion.h>
