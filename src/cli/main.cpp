#include <algorithm>
#include <new>

#include "base/words.hpp"
#include "cli/command_line.hpp"
#include "command/command.hpp"
#include "command/console.hpp"
#include "features/commands.hpp"
#include "io/files/output.hpp"

namespace locosim {
namespace {

/// In the order in which the help lists them.
std::vector<Command> allCommands() {
  return {running::runCommand(),
          listing::listCommand(regression::describeSuite),
          explaining::explainCommand(calibration::frameOfLog),
          measuring::measureCommand(),
          sweeping::sweepCommand(),
          tuning::tuneCommand(),
          auditing::auditCommand(),
          reaching::reachCommand(),
          plotting::plotCommand(),
          regression::diffCommand(),
          regression::checkCommand(),
          calibration::verifyCommand(),
          calibration::fitCommand(),
          converting::convertCommand()};
}

const Command& commandNamed(const std::vector<Command>& commands, const std::string& name) {
  const auto found = std::find_if(commands.begin(), commands.end(), [&](const Command& c) { return c.name == name; });
  if (found == commands.end()) throw Error(unknownName("command", name, namesIn(commands)));
  return *found;
}

Exit show(const std::string& text) {
  writeWholeFile("-", text);
  return Exit::done;
}

Exit dispatch(std::vector<std::string> words) {
  const std::vector<Command> commands = allCommands();
  if (words.empty()) {
    writeToStandardError(overviewHelp(commands, {wantsColour(stderr)}));
    return Exit::couldNotRun;
  }
  if (words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const bool named = !words.front().starts_with('-');
  const Command& command = commandNamed(commands, named ? words.front() : "run");
  if (named) words.erase(words.begin());

  const auto typed = [&](const char* word) { return std::find(words.begin(), words.end(), word) != words.end(); };
  if (typed("--version")) return show(versionText());
  if (typed("--help") || typed("-h")) {
    const Paint paint{wantsColour(stdout)};
    return show(named ? commandHelp(command, paint) : overviewHelp(commands, paint));
  }
  return command.run(parseArguments(command, words));
}

Exit runProgram(int count, char** arguments) {
  try {
    return dispatch(startProcess(count, arguments));
  } catch (const ClosedPipe&) {
    return Exit::done;
  } catch (const std::bad_alloc&) {
    note("out of memory; a JSON trace, a recording, and the log of verify or fit are held whole, so split a long one");
  } catch (const std::exception& error) {
    note(error.what());
  }
  return Exit::couldNotRun;
}

}  // namespace

}  // namespace locosim

int main(int count, char** arguments) { return static_cast<int>(locosim::runProgram(count, arguments)); }
