#include "cli/command_line.hpp"

int main(int count, char** arguments) { return static_cast<int>(locosim::runProgram(count, arguments)); }
