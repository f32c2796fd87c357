#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "io/files/paths.hpp"

namespace locosim {
namespace {

CLI::Option* declare(CLI::App& app, const Option& option) {
  if (option.value.empty()) return app.add_flag(option.names)->disable_flag_override();
  // Repeats are counted here rather than by CLI11, for a better message.
  CLI::Option* declared = app.add_option(option.names)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (option.isPositional() && option.repeatable) declared->expected(1, -1)->allow_extra_args();
  return declared;
}

/// Lets the shell expand Stats/*.asset after one --preset. Where a command also takes a list of files, only those that
/// can be nothing but presets count.
void repeatPresetOption(const Command& command, std::vector<std::string>& words) {
  const auto takes = [&](const auto& matches) {
    return std::ranges::any_of(command.options, [&](const Option& one) { return one.repeatable && matches(one); });
  };
  if (!takes([](const Option& option) { return option.name() == "--preset"; })) return;
  constexpr std::array<std::string_view, 5> kOnlyPresets{"asset", "prefab", "unity", "lua", "tscn"};
  for (std::size_t i = 2; i < words.size(); ++i) {
    if (words[i - 2] != "--preset" || words[i].starts_with('-')) continue;
    if (!takes(std::mem_fn(&Option::isPositional)) || findName(kOnlyPresets, extensionOf(words[i])))
      words.insert(words.begin() + static_cast<std::ptrdiff_t>(i), "--preset");
  }
}

[[noreturn]] void refuseStray(const Command& command, const std::string& word) {
  const std::string seeHelp = fmt::format("see `locosim {} --help`", command.name);
  if (!word.starts_with('-') || word == "-") {
    fail("did not expect {}; put the option that it belongs to before it, as in `{}`, or {}", inQuotes(word),
         command.examples.front(), seeHelp);
  }
  std::vector<std::string> names;
  for (const Option& option : command.options) {
    if (!option.isPositional()) names.push_back(option.name());
  }
  throw Error(unknownName("option", word.substr(0, word.find('=')),
                          std::vector<std::string_view>(names.begin(), names.end()), seeHelp));
}

void requireSensible(const Command& command, const Option& option, const std::vector<std::string>& values) {
  if (values.empty() && option.required) {
    fail("{} needs {}; for example: {}", command.name, option.isPositional() ? option.value : option.name(),
         command.examples.front());
  }
  if (option.value.empty()) return;
  if (values.size() > 1 && !option.repeatable) fail("{} is given twice; keep one", option.name());
  for (const std::string& value : values) {
    if (value.starts_with("--") && !option.isPositional()) {
      fail("{} needs a {}, but is followed by {}; add one", option.name(), option.value, printable(value));
    }
  }
}

}  // namespace

Arguments parseArguments(const Command& command, std::vector<std::string> words) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  app.allow_windows_style_options(false);
  std::vector<CLI::Option*> declared;
  declared.reserve(command.options.size());
  for (const Option& option : command.options) declared.push_back(declare(app, option));
  repeatPresetOption(command, words);
  // CLI11 would take the next word as the value of "--title=".
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!word->starts_with("--") || word->find('=') != word->size() - 1) continue;
    word->pop_back();
    word = words.emplace(word + 1);
  }
  try {
    std::reverse(words.begin(), words.end());
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    const bool lacksValue = std::string_view(error.what()).find("missing") != std::string_view::npos;
    const std::string message = printable(error.what());
    fail("{}; see `locosim {} --help`", lacksValue ? message.substr(0, message.find(':')) + " needs a value" : message,
         command.name);
  }

  Arguments arguments;
  for (const std::string& word : app.remaining()) {
    if (word.starts_with('-') && word != "--") refuseStray(command, word);
  }
  for (std::size_t i = 0; i < declared.size(); ++i) {
    const std::vector<std::string> values = declared[i]->results();
    requireSensible(command, command.options[i], values);
    if (!values.empty()) arguments.add(command.options[i].name(), values);
  }
  for (const std::string& word : app.remaining()) {
    if (word != "--") refuseStray(command, word);
  }
  return arguments;
}

}  // namespace locosim
