/* A kind of profile estimates the truth, and --event reports what was recorded. */
#include <criterion/criterion.h>
