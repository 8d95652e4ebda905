/* No output destroys anything. */
#include <criterion/criterion.h>
