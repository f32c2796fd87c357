#include "cli/command_line.hpp"

#include "base/format.hpp"
#include "base/words.hpp"
#include "sim/measure/batch.hpp"

namespace locosim {
namespace {

constexpr auto kRareOptions = std::to_array<std::string_view>(
    {"--bind", "--device", "--isa", "--lowered", "--raw-stick", "--shard", "--threads"});

std::string signatureOf(const Option& option) {
  if (option.isPositional()) return option.value + (option.repeatable ? "..." : "");
  return join(split(option.names, ',')) + (option.value.empty() ? "" : " " + option.value);
}

std::string definition(const std::string& term, const std::string& meaning, std::size_t column) {
  std::string text = wrapped(meaning, std::string(column, ' '));
  if (term.size() + 4 > column) return "  " + term + '\n' + text;
  return text.replace(2, term.size(), term);
}

std::string usageOf(const Command& command) {
  std::string usage = "locosim " + command.name;
  for (const Option& option : command.options) {
    if (option.required) {
      usage += ' ' + signatureOf(option);
    } else if (option.isPositional()) {
      usage += " [" + signatureOf(option) + ']';
    }
  }
  return usage + " [options]";
}

}  // namespace

std::string overviewHelp(const std::vector<Command>& commands, Paint paint) {
  std::string text = "locosim simulates a game character's movement, frame by frame, and helps to tune its feel.\n\n";
  text +=
      paint(Tone::heading, "Usage:") + " locosim [COMMAND] [options]\n\n" + paint(Tone::heading, "Commands:") + '\n';
  for (const Command& command : commands) text += definition(command.name, command.summary, 12);
  text += '\n' + paint(Tone::heading, "Examples:") + '\n';
  for (const Command& command : commands) text += "  " + command.examples.front() + '\n';
  return text +
         "\nWith no command, locosim runs: --preset, --trace, --set, --fps and -o are in `locosim run --help`.\n"
         "`locosim COMMAND --help` explains any command, and --version names the release.\n"
         "Exit status: 0 done; 1 ran, and the answer is no; 2 could not run.\n";
}

std::string commandHelp(const Command& command, Paint paint) {
  std::string text = fmt::format("{}.\n\n{} {}\n\n", command.summary, paint(Tone::heading, "Usage:"), usageOf(command));
  if (!command.details.empty()) {
    for (const std::string& paragraph : split(command.details, '\n')) text += wrapped(paragraph) + '\n';
  }
  std::string usual;
  std::string rare;
  for (const Option& option : command.options) {
    const bool saysRepeat = option.repeatable && !option.isPositional();
    (findName(kRareOptions, option.name()) ? rare : usual) +=
        definition(signatureOf(option), option.help + (saysRepeat ? " (repeatable)" : ""), 26);
  }
  text += paint(Tone::heading, "Options:") + '\n' + usual;
  if (!rare.empty()) text += '\n' + paint(Tone::heading, "Options that few need:") + '\n' + rare;
  text += '\n' + paint(Tone::heading, "Examples:") + '\n';
  for (const std::string& example : command.examples) text += "  " + example + '\n';
  return text;
}

std::string versionText() {
  std::vector<std::string_view> sets;
  for (const InstructionSet set : availableInstructionSets()) sets.push_back(nameOf(set));
  return fmt::format("locosim {}\ninstruction set: {} (available: {})\n", LOCOSIM_VERSION, sets.front(), join(sets));
}

}  // namespace locosim
