// The process and its terminal: all that differs between operating systems in the command line.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace locosim {

/// Sets up the streams and signals, and returns the arguments in UTF-8, without the program's name.
std::vector<std::string> startProcess(int count, char** arguments);

bool isTerminal(std::FILE* stream);
/// On a terminal, unless NO_COLOR is set.
bool wantsColour(std::FILE* stream);
void writeToStandardError(const std::string& text);
/// A line on standard error.
void note(const std::string& remark);

}  // namespace locosim
