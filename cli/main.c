#include "commands.h"

int main(int argc, char **argv)
{
    struct arguments arguments = parse_arguments(argc, argv);
    return (int)arguments.command->run(&arguments);
}
