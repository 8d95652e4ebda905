/* What a recording lacks is said. */
#include <criterion/criterion.h>
