#include "cli/log_options.hpp"

#include "cli/console.hpp"

namespace locosim {

Option logOption() { return {"--log", "LOG", "A game's log: a CSV or TSV table with a row for each frame"}; }

std::vector<Option> withLogReadingOptions(std::vector<Option> options) {
  options.push_back(repeatable(
      {"--map", "OURS=YOURS",
       "Name a table's column, as in move_x=StickX or dt=FrameMs/1000; with nothing after the =, ignore it"}));
  options.push_back({"--raw-stick", "", "The stick is as the device reports it, before the engine's round dead zone"});
  return options;
}

TableOptions tableOptionsFrom(const Arguments& arguments) {
  TableOptions options{.mappings = {}, .rawStick = arguments.has("--raw-stick")};
  for (const std::string& mapping : arguments.all("--map")) {
    readOption("--map", mapping, [&] { addMapping(options, mapping); });
  }
  return options;
}

std::shared_ptr<const FrameLog> logFrom(const Arguments& arguments) {
  const std::optional<std::string> path = arguments.text("--log");
  if (!path) return nullptr;
  const TableOptions options = tableOptionsFrom(arguments);
  return FrameLog::open(Source::open(*path), options, note);
}

}  // namespace locosim
