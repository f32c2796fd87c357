#include "io/trace_file.hpp"

#include "io/script_file.hpp"

namespace locosim {

LoadedTrace loadTrace(const std::string& reference, const Lookup& lookup) {
  return readTrace(locate(Shelf::traces, reference, lookup), lookup.notes);
}

LoadedTrace readTrace(const Located& file, const Notes& /*notes*/) {
  Script script = readScript(file.source);
  LoadedTrace trace{script.name.empty() ? file.label : script.name, script.description, nullptr};
  trace.inputs = std::make_shared<ScriptSource>(std::move(script), file.source.name());
  return trace;
}

}  // namespace locosim
