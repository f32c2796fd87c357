#include <algorithm>
#include <new>

#include "base/words.hpp"
#include "cli/command_line.hpp"
#include "command/console.hpp"
#include "features/commands.hpp"
#include "io/files/output.hpp"
#include "io/godot/preset.hpp"

namespace locosim {
namespace {

/// In the order in which the help lists them. Each is made only when needed, which shortens a start.
constexpr auto kCommands = std::to_array<Command (*)()>({
    running::runCommand,
    [] { return listing::listCommand(regression::describeSuite); },
    [] { return explaining::explainCommand(calibration::frameOfLog); },
    measuring::measureCommand,
    sweeping::sweepCommand,
    tuning::tuneCommand,
    auditing::auditCommand,
    reaching::reachCommand,
    plotting::plotCommand,
    regression::diffCommand,
    regression::checkCommand,
    calibration::verifyCommand,
    calibration::fitCommand,
    converting::convertCommand,
});

/// Any command may come upon a scene, as a preset or inside one.
Command withEngineOption(Command command) {
  command.options.push_back(
      {"--godot", "PATH", "The Godot 4 that plays a scene, and so runs its code; $GODOT unless given"});
  command.run = [run = std::move(command.run)](const Arguments& arguments) {
    godot::nameEngine(arguments.text("--godot").value_or(""));
    return run(arguments);
  };
  return command;
}

std::vector<Command> allCommands() {
  std::vector<Command> commands;
  for (const auto make : kCommands) commands.push_back(withEngineOption(make()));
  return commands;
}

Command commandNamed(const std::string& name) {
  for (const auto make : kCommands) {
    if (Command command = make(); command.name == name) return withEngineOption(command);
  }
  throw Error(unknownName("command", name, namesIn(allCommands())));
}

Exit show(const std::string& text) {
  writeWholeFile("-", text);
  return Exit::done;
}

Exit dispatch(std::vector<std::string> words) {
  if (words.empty()) {
    writeToStandardError(overviewHelp(allCommands(), {wantsColour(stderr)}));
    return Exit::couldNotRun;
  }
  if (words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const bool named = !words.front().starts_with('-');
  const Command command = commandNamed(named ? words.front() : "run");
  if (named) words.erase(words.begin());

  const auto typed = [&](const char* word) { return std::ranges::find(words, word) != words.end(); };
  if (typed("--version")) return show(versionText());
  if (typed("--help") || typed("-h")) {
    const Paint paint{wantsColour(stdout)};
    return show(named ? commandHelp(command, paint) : overviewHelp(allCommands(), paint));
  }
  return command.run(parseArguments(command, words));
}

}  // namespace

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

}  // namespace locosim
