#include "support/command.h"
